"""Readable names for the table of settings. A setting that is not named here gets a name made from its key."""

from PySide6.QtCore import QCoreApplication

from remory.operations.settings import SettingInfo
from remory_desktop.agents.capture import SOURCE_TITLES

translate = QCoreApplication.translate

EVERYDAY = {
    "language": "Of the windows, and of Remory's questions.",
    "shortcut": "Opens the box to ask or note, from any program. Click to change it.",
    "lock_with_screen": "Agents then have no memory until you unlock Remory.",
    "capture.paused": "Nothing that you say to an agent meanwhile is kept.",
    "context.identity": "Agents are told this first, if they may see your personal notes.",
    "dream.enabled": "Remory looks for repeats and changed facts, and proposes changes.",
    "backup.enabled": "Keeps encrypted copies, in case something goes wrong.",
    "notifications.enabled": "Remory tells you when it has a question.",
    "notifications.show_text": "Turn this off if others can see your screen.",
    "notifications.quiet_hours": "Notifications wait meanwhile. For example 22:00-08:00.",
}
"""The settings outside Advanced, each with its explanation in plain words."""

# The first prefix that fits decides.
_GROUPS = {
    "general": ("language", "shortcut", "lock_with_screen", "context.identity"),
    "models": ("embedding.", "view_llm."),
    "backups": ("backup.",),
    "notifications": ("notif",),
    "context": ("context.", "hooks.", "recall.safety.", "recall.display.", "policy.", "references."),
    "capture": ("capture.", "sessions.", "events.", "handoff."),
    "learning": ("extraction.", "graph.", "entities.", "review."),
    "dream": ("dream.",),
    "ranking": ("recall.weights.", "recall.bonus.", "recall.recency."),
    "search": ("recall.",),
    "dialects": ("dialects.",),
}

_NAMES = {
    "lock_with_screen": "Lock when the screen locks",
    "embedding.file": "Search model: file",
    "embedding.base_url": "Search model: endpoint",
    "embedding.model": "Search model: name",
    "embedding.api_key": "Search model: API key",
    "view_llm.enabled": "Use a chat model",
    "view_llm.file": "Chat model: file",
    "view_llm.base_url": "Chat model: endpoint",
    "view_llm.provider": "Chat model: protocol",
    "view_llm.model": "Chat model: name",
    "view_llm.api_key": "Chat model: API key",
    "view_llm.idle_seconds": "Chat model: unload after (seconds)",
    "backup.enabled": "Back up automatically",
    "backup.retention_count": "Backups to keep",
    "backup.include_recall_events": "Include the log of recalls",
    "backup.local.enabled": "Keep backups on this computer",
    "backup.local.folder": "Folder",
    "backup.webdav.enabled": "Upload to WebDAV",
    "context.identity": "About you",
    "context.max_tokens": "Size of a context (tokens)",
    "context.clients": "Guidance for single agents",
    "context.key_importance": "Importance of key memories",
    "recall.display.min_display_score": "Lowest score of a related memory",
    "recall.display.max_display_items": "Related memories",
    "recall.safety.timeout_ms": "Time limit of hooks (ms)",
    "recall.log.retention_days": "Keep the log of recalls (days)",
    "recall.log.max_entries": "Size of the log of recalls",
    "recall.weights.w_lexical": "Keywords",
    "recall.weights.w_dense": "Meaning",
    "recall.bonus.priority_base": "Pinned",
    "recall.recency.max_bonus": "Recency",
    "recall.recency.half_life_days": "Half-life of recency (days)",
    "capture.exclude": "Private folders",
    "sessions.ttl_days": "Keep captured messages (days)",
    "events.retention_days": "Keep tool events (days)",
    "handoff.idle_minutes": "Write a handoff after (minutes)",
    "handoff.retention_days": "Keep handoffs (days)",
    "review.max_pending": "Most questions waiting",
    "review.upkeep_per_day": "Upkeep questions a day",
    "capture.since": "Start times",
    "capture.folders": "Data folders",
    "view_llm.context_tokens": "Chat model: context (tokens)",
    "recall.passage_tokens": "Length of a passage (tokens)",
    "dream.auto_approve_changes": "Approve changes without asking",
    "dream.exclude_session_patterns": "Conversations to ignore",
    "dream.enabled": "Tidy up at night",
    "notifications.enabled": "Show notifications",
    "notifications.show_text": "Quote memories in notifications",
    "notifications.quiet_hours": "Quiet hours",
    "policy.priority_budget_enabled": "Limit pinned memories",
    "policy.disclosure_warning_enabled": "Warn about cues",
    "references.retention_days": "Keep offloaded texts (days)",
    "recall.weights.w_all_words": "Has all the words",
    "recall.weights.w_exact": "Exact path or keyword",
    "recall.weights.w_speaker": "The speaker is named",
    "recall.weights.w_date": "The date fits",
    "recall.weights.w_when": "It says when",
    "recall.weights.w_role": "Said by an assistant",
    "recall.weights.w_neighbours": "The turns around it",
    "recall.weights.w_answer": "Answers a matching question",
    "recall.weights.w_bridge": "Completes a top hit",
    "recall.weights.w_likeness": "Resembles a top hit",
    "context.guidance": "Guidance for all agents",
    "capture.sources": "Agents to capture",
    "capture.paused": "Pause learning from conversations",
    "dream.sample_size": "Memories in a dream",
    "dream.max_changes": "Most proposals waiting",
    "dream.max_diaries": "Diaries to keep",
    "view_llm.api_version": "Chat model: API version",
    "view_llm.temperature": "Chat model: temperature",
    "view_llm.timeout_ms": "Chat model: time limit (ms)",
    "view_llm.gpu_layers": "Chat model: GPU layers",
    "extraction.facts_from": "Take notes from",
    "extraction.model_backlog": "Most texts waiting for the chat model",
    "dialects.scopes": "VecRecall tools: scopes",
    "dialects.identities": "VecRecall tools: identities",
    "dialects.min_scores": "VecRecall tools: lowest scores",
}
_HOOK_NAMES = {"start_tokens": "{client}: at the start (tokens)", "prompt_tokens": "{client}: with a prompt (tokens)"}
_WORDS = {"api": "API", "gpu": "GPU", "webdav": "WebDAV", "url": "address", "cron": "schedule", "max": "most", "w": ""}
_UNITS = ("ms", "seconds", "minutes", "hours", "days", "tokens")
_CHOICES = {
    "auto": "As the system",
    "en": "English",
    "zh": "简体中文",
    "openai_compatible": "OpenAI-compatible",
    "openai_responses": "OpenAI Responses",
}


def everyday_sections() -> dict[str, list[str]]:
    return {
        "": ["language", "shortcut"],
        translate("names", "Privacy"): ["lock_with_screen", "capture.paused"],
        translate("names", "Your memory"): ["context.identity", "dream.enabled", "backup.enabled"],
        translate("names", "Notifications"): [key for key in EVERYDAY if key.startswith("notifications.")],
    }


def group_titles() -> dict[str, str]:
    return {
        "general": translate("names", "General"),
        "context": translate("names", "Context for agents"),
        "notifications": translate("names", "Notifications"),
        "models": translate("names", "Models"),
        "backups": translate("names", "Backups"),
        "capture": translate("names", "Capture"),
        "learning": translate("names", "Learning and review"),
        "dream": translate("names", "Dreams"),
        "search": translate("names", "Search"),
        "ranking": translate("names", "Ranking"),
        "dialects": translate("names", "Compatibility"),
        "other": translate("names", "Other"),
    }


def group_of(key: str) -> str:
    return next((group for group, prefixes in _GROUPS.items() if key.startswith(prefixes)), "other")


def english_texts(setting: SettingInfo) -> list[str]:
    """Returns every text of a setting that `translated` is asked for."""
    return [english_name(setting.key), english_help(setting), *map(english_choice, setting.choices)]


def english_help(setting: SettingInfo) -> str:
    return EVERYDAY.get(setting.key, setting.help)


def translated(text: str) -> str:
    return translate("setting texts", text)


def english_name(key: str) -> str:
    area, *parts = key.split(".")
    if area == "hooks" and parts[-1] in _HOOK_NAMES:
        return _HOOK_NAMES[parts[-1]].format(client=SOURCE_TITLES.get(parts[0], parts[0].title()))
    *words, last = "_".join(parts[1:] if area == "recall" and parts[1:] else parts or [area]).split("_")
    words.append(f"({last})" if words and last in _UNITS else last)
    name = " ".join(_WORDS.get(word, word) for word in words).strip()
    return _NAMES.get(key) or name[0].upper() + name[1:]


def english_choice(choice: str) -> str:
    return _CHOICES.get(choice) or choice.replace("_", " ").capitalize()
