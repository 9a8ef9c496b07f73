"""A dream's diary in words, English then Chinese. It quotes no memory, so it is safe in a notification or a file."""

from collections import Counter
from collections.abc import Iterator, Sequence

from remory.base.locale import Language
from remory.features.dream.records import DreamRecord, ProposalRecord

_KINDS = {
    "rule": ("rule to pin", "rules to pin", "条待置顶的规则"),
    "procedure": ("procedure", "procedures", "个流程"),
    "preference": ("preference for every project", "preferences for every project", "条通用偏好"),
    "merge": ("merge", "merges", "项合并"),
    "conflict": ("changed fact", "changed facts", "处事实变更"),
    "outdated": ("outdated summary to retire", "outdated summaries to retire", "条待停用的过时总结"),
    "task": ("clean-up of tasks", "clean-ups of tasks", "项待办清理"),
    "useful": ("note to confirm", "notes to confirm", "条待确认的笔记"),
    "keywords": ("better search term", "better search terms", "组搜索关键词"),
    "summary": ("summary of a project", "summaries of projects", "份项目简介"),
    "insight": ("insight", "insights", "条洞察"),
    "distillation": ("summary", "summaries", "份总结"),
    "unused": ("set of unused notes to let go", "sets of unused notes to let go", "组可以淡出的笔记"),
}
_ENDINGS = {
    "running": ("Dreaming now.", "正在做梦。"),
    "interrupted": ("The dream was cut short, and proposed nothing.", "这次做梦被打断了，没有提出任何建议。"),
    "failed": ("The dream failed, and proposed nothing.", "这次做梦失败了，没有提出任何建议。"),
}
_QUIET = ("A quiet night: nothing to propose.", "平静的一夜：没有什么建议。")
_PROPOSED = ("Proposed {}.", "提出了 {}。")
_LOOKED = (
    "Memories looked at: {sampled}. Recent recalls: {recalls}.",
    "查看了 {sampled} 条记忆和 {recalls} 次最近的检索。",
)
_UNCHANGED = ("No memory has changed since the last dream.", "自上次做梦以来，记忆没有变化。")
_WITHDRAWN = (
    "Withdrew {}, which would have kept a memory in use from being recalled.",
    "撤回了 {}，因为它会让正在使用的记忆检索不到。",
)
_UNDONE = ("This night has been undone.", "这一夜已被撤销。")
_COUNTS = {
    "recalls_excluded": (
        "Recalls left out by dream.exclude_session_patterns: {}.",
        "按 dream.exclude_session_patterns 略过了 {} 次检索。",
    ),
    "model_questions": ("Groups of memories read by the chat model: {}.", "对话模型阅读了 {} 组记忆。"),
    "model_failures": ("Groups for which it gave no usable answer: {}.", "其中 {} 组没有得到可用的回答。"),
    "unsupported": (
        "Ideas dropped because their sources do not bear them out: {}.",
        "放弃了 {} 个缺乏来源支持的想法。",
    ),
    "pinned": ("Ideas dropped because they would change a pinned memory: {}.", "放弃了 {} 个会改动置顶记忆的想法。"),
    "changed": ("Ideas dropped because their sources changed meanwhile: {}.", "放弃了 {} 个来源已经变化的想法。"),
    "unread": ("A model failed, so some conversations were not read.", "模型出错，有些对话未能阅读。"),
    "replayed": ("Recalls replayed to try the changes out: {}.", "重放了 {} 次检索来检验这些改动。"),
    "unaudited": (
        "Ideas that could not be tried out, as the embedder failed: {}.",
        "嵌入模型出错，有 {} 个想法未能检验。",
    ),
    "waiting": ("Ideas left for another night, once these are answered: {}.", "还有 {} 个想法，等现有建议处理后再提。"),
    "auto_approved": (
        "Changes made unasked, as dream.auto_approve_changes is on: {}.",
        "已开启 dream.auto_approve_changes，自动执行了 {} 项改动。",
    ),
}
_HEADING = ("Dream of {}", "{} 的梦")


def _listed(proposals: Sequence[ProposalRecord], language: Language) -> str:
    counts = Counter(proposal.kind for proposal in proposals)
    forms = ((counts[kind], names) for kind, names in _KINDS.items() if counts[kind])
    parts = [f"{count} {names[2 if language == 'zh' else count > 1]}" for count, names in forms]
    comma, last = ("、", "和 ") if language == "zh" else (", ", " and ")
    return last.join(filter(None, (comma.join(parts[:-1]), parts[-1])))


def summary(dream: DreamRecord, proposals: Sequence[ProposalRecord], language: Language) -> str:
    """Says in one sentence what a dream proposed, or how it ended."""
    made = [proposal for proposal in proposals if proposal.item]
    if dream.state != "done" or not made:
        return _ENDINGS.get(dream.state, _QUIET)[language == "zh"]
    return _PROPOSED[language == "zh"].format(_listed(made, language))


def lines(dream: DreamRecord, proposals: Sequence[ProposalRecord], language: Language) -> Iterator[str]:
    column = language == "zh"
    yield summary(dream, proposals, language)
    if dream.state == "done":
        yield (_UNCHANGED if dream.counts["unchanged"] else _LOOKED)[column].format_map(dream.counts)
        yield from (texts[column].format(dream.counts[name]) for name, texts in _COUNTS.items() if dream.counts[name])
        if withdrawn := [proposal for proposal in proposals if not proposal.item]:
            yield _WITHDRAWN[column].format(_listed(withdrawn, language))
    if dream.undone:
        yield _UNDONE[column]


def as_note(day: str, diary: Sequence[str], language: Language) -> str:
    """Markdown, with the front matter by which an import or a watched folder knows Remory's own files."""
    body = "".join(f"- {line}\n" for line in diary)
    return f"---\ngenerator: remory\n---\n\n# {_HEADING[language == 'zh'].format(day)}\n\n{body}"
