"""What to use in place of those of Lore's settings that Remory does not have under the same key."""

_VIEWS = "Titles, keywords, cues and questions are searched with the text: see `recall.weights.w_dense`."
_GUIDANCE = "Use `context.guidance`, or `context.clients` for one agent. An empty text gives none."


_LORE_KEY_ADVICE = {
    "recall.safety.max_query_chars": "None is needed: a long query keeps its rarest terms.",
    "recall.weights.w_glossary_semantic": _VIEWS,
    "recall.bonus.multi_view_": _VIEWS,
    "views.": _VIEWS,
    "recall.bonus.priority_step": "`recall.bonus.priority_base` is the one weight for priorities.",
    "recall.recency.enabled": "Set `recall.recency.max_bonus` to 0 to leave recency out.",
    "recall.recency.priority_exempt": "A pinned memory, of priority 0 or 1, never fades.",
    "embedding.provider": "`embedding.base_url` is always an OpenAI-compatible endpoint.",
    "view_llm.max_docs_per_run": "`extraction.model_backlog` bounds the chat model's work.",
    "lifecycle.": _GUIDANCE,
    "cache.enabled": "There is no cache, since nothing is kept outside the vault.",
    "prompts.": "Prompts are files, which `remory models prompts` lists.",
}


def advice_for_lore_key(key: str) -> str | None:
    advice = next((advice for start, advice in _LORE_KEY_ADVICE.items() if key.startswith(start)), None)
    return advice and f"That key is Lore's. {advice}"
