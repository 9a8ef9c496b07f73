"""The questions and their options in words: English, then Chinese."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from remory.base.clock import to_datetime
from remory.base.locale import Language
from remory.features.review.changes import NEW, Effect
from remory.features.review.proposals import COMMANDS, FOR_OWNER
from remory.store.records import MemoryRecord
from remory.text.words import shortened

QUESTIONS = {
    "conflict": (
        "Which is true now: {last} ({last_date}), or the earlier {first} ({first_date})?",
        "现在哪个是对的：{last}（{last_date}），还是更早的{first}（{first_date}）？",
    ),
    "merge": ("Should {each} become one memory?", "要把{each}合并成一条记忆吗？"),
    "weak": (
        "Is {first} ({first_date}) right, given that it is often used but was never certain?",
        "{first}（{first_date}）经常被用到，但一直不太确定，它是对的吗？",
    ),
    "fading": (
        "Does {first} ({first_date}) still matter, now that it has long gone unused?",
        "{first}（{first_date}）很久没有用到了，它还重要吗？",
    ),
    "thin": (
        "Can you say more about {first} ({first_date}), which is often used but says little?",
        "{first}（{first_date}）经常被用到，但内容很少，能再补充一些吗？",
    ),
    "unanswered": (
        "What should agents know about {query}, which they searched for {times} times without finding it?",
        "智能体搜索了 {times} 次{query}都没有找到，它们应该知道些什么？",
    ),
    "insight": ("Should Remory keep the insight {text}?", "要保留这条洞察吗：{text}？"),
    "summary": ("Should conversations in this project open with {text}?", "要让这个项目的对话以{text}开头吗？"),
    "distillation": ("Should {count} memories be summed up as {text}?", "要把 {count} 条记忆总结为{text}吗？"),
    "procedure": ("Should Remory keep {text} as a procedure?", "要把{text}保存为一个流程吗？"),
    "rule": (
        "You have had to say this in {times} conversations. Should it be pinned as a rule? {first}",
        "你已经在 {times} 次对话中说过这件事。要把它置顶为一条规则吗？{first}",
    ),
    "preference": (
        "You said this in the projects {projects}. Should it hold in every project? {first}",
        "你在项目{projects}中都这样说过。要让它适用于所有项目吗？{first}",
    ),
    "finished": (
        "Should the task {first} be closed? It seems done: {last} ({last_date}).",
        "要关闭待办{first}吗？它似乎已经完成：{last}（{last_date}）。",
    ),
    "committed": (
        "Should the task {first} be closed? A later commit seems to have done it.",
        "要关闭待办{first}吗？后来的一次提交似乎已经完成了它。",
    ),
    "stale": (
        "Work has long gone on without {each}. Should Remory drop that from the open tasks?",
        "{each}已经很久没有人提起了。要从待办中去掉吗？",
    ),
    "useful": (
        "Remory was unsure of {first} ({first_date}), but agents have used it. Should they be given it unasked?",
        "Remory 对{first}（{first_date}）不太确定，但智能体用到了它。要主动提供给它们吗？",
    ),
    "unused": (
        "Remory was unsure of {each}, and no agent has used them. Should these notes fade?",
        "Remory 对{each}不太确定，也没有智能体用到过。要让这些笔记淡出吗？",
    ),
    "outdated": (
        "Should Remory forget {first} ({first_date}), now that a memory that it rests on has changed?",
        "{first}（{first_date}）所依据的记忆已经变了，要忘掉它吗？",
    ),
    "keywords": (
        "Should a search for {keywords} also find {first} ({first_date})?",
        "搜索{keywords}时，也要找到{first}（{first_date}）吗？",
    ),
}

_APPROVAL = ("May the agent {agent} {steps}?", "允许智能体{agent}{steps}吗？")
_PROPOSAL = ("The agent {agent} proposes {what}: “{text}”", "智能体{agent}提议{what}：“{text}”")
_PROPOSED = {
    "rule": ("a rule", "一条规则"),
    "decision": ("noting a decision", "记下一个决定"),
    "fact": ("noting a fact", "记下一个事实"),
    "profile": ("a note about you", "记下一条关于你的信息"),
    "task": ("noting a task", "记下一项待办"),
    "procedure": ("a procedure", "一个流程"),
    "insight": ("an insight", "一条洞察"),
    "summary": ("a summary", "一段概述"),
    "rewrite": ("clearer words", "改写"),
    "merge": ("a merge", "合并"),
    "close": ("closing a task", "关闭一项待办"),
}
_RETIRES, _RESTS_ON = ("It retires {}.", "不再保留：{}。"), ("It rests on {}.", "依据：{}。")
_TOOL_CALLS = ("On {}: {}.", "{}：{}。")
_OUTCOMES = {
    "failed": ("{} failed", "{}失败"),
    "ran": ("ran {}", "运行了{}"),
    "worked": ("{} worked", "{}成功"),
    "committed": ("committed {}", "提交了{}"),
}
_NEW_TEXT = ("New text: “{}”", "新内容：“{}”")
_STEPS = {
    "create": ("add {new}", "添加{new}"),
    "edit": ("reword {old}", "改写{old}"),
    "supersede": ("replace {old}", "替换{old}"),
    "archive": ("forget {old}", "忘掉{old}"),
    "merge": ("merge {old}", "合并{old}"),
    "configure": ("use another identity in place of yours", "用另一段身份说明代替你写的那段"),
    "field": ("change the {field} of {old} from {was} to {value}", "把{old}的{field}从 {was} 改为 {value}"),
    "new field": ("give the new memory the {field} {value}", "把新记忆的{field}设为 {value}"),
}
_FIELDS = {
    "path": "路径",
    "priority": "优先级",
    "scope": "范围",
    "expires": "到期时间",
    "kind": "类型",
    "title": "标题",
    "topic": "主题",
    "cue": "触发条件",
    "anchor": "锚点",
    "tags": "标签",
    "keywords": "关键词",
    "importance": "重要性",
    "confidence": "置信度",
}

LABELS = {
    "keep_new": ("Keep the newer", "保留新的"),
    "keep_old": ("Keep the older", "保留旧的"),
    "keep_both": ("Keep both", "都保留"),
    "merge": ("Merge", "合并"),
    "confirm": ("It is right", "是对的"),
    "keep": ("Keep it", "保留"),
    "forget": ("Forget it", "忘掉"),
    "tell": ("Write an answer", "写下答案"),
    "dismiss": ("Do not ask again", "不再询问"),
    "approve": ("Approve", "批准"),
    "reject": ("Reject", "拒绝"),
}
_KEEP_ALL = ("Keep them all", "都保留")
_QUOTED_CHARACTERS = 160
_MOST_QUOTED = 4


def label(option: str, sources: int, language: Language) -> str:
    return (_KEEP_ALL if option == "keep_both" and sources > 2 else LABELS[option])[language == "zh"]


def question(template: str, sources: Sequence[MemoryRecord], parameters: Mapping[str, Any], language: Language) -> str:
    """Words a question.

    Texts among the parameters are quoted. `starts` says where in each side of a conflict the dispute begins.
    """
    values = {name: _shown(value, language) for name, value in parameters.items() if name not in ("starts", COMMANDS)}
    if sources:
        starts = parameters.get("starts", (0, 0))
        for name, memory, start in zip(("first", "last"), (sources[0], sources[-1]), starts, strict=True):
            values |= {name: _words(memory, start), f"{name}_date": _date(memory.time, language)}
        values |= {"count": str(len(sources)), "each": _each(sources, language)}
    if FOR_OWNER in parameters:
        values["text"] = values["first"] = f"“{_printable(parameters['text'] or sources[0].text)}”"
    return "\n".join((QUESTIONS[template][language == "zh"].format_map(values), *tool_calls(parameters, language)))


def approval(agent: str, effects: Sequence[Effect], language: Language) -> str:
    """Words an agent's request in one line. Each new text follows whole, as the owner must see all that they allow."""
    steps = [step for effect in effects for step in _steps(effect, language)]
    zh = language == "zh"
    asked = _APPROVAL[zh].format(agent=_quoted(agent), steps=("，并" if zh else ", and ").join(steps))
    known = {each.text for effect in effects for each in effect.before if each.n != NEW}
    texts = dict.fromkeys(each.text for effect in effects for each in effect.after if each.text not in known)
    return "\n".join((asked, *(_NEW_TEXT[zh].format(_printable(text)) for text in texts)))


def proposal(sources: Sequence[MemoryRecord], parameters: Mapping[str, Any], language: Language) -> str:
    """Words what an agent dreamt: who proposes it, its whole text, and on further lines what goes and its sources."""
    zh = language == "zh"
    what, text = _PROPOSED[parameters["proposes"]][zh], _printable(parameters["text"])
    retired = [each for each in sources if each.n in parameters["replaces"]]
    groups = ((_RETIRES, retired), (_RESTS_ON, [each for each in sources if each not in retired]))
    lines = (template[zh].format(_each(memories, language)) for template, memories in groups if memories)
    asked = _PROPOSAL[zh].format(agent=_quoted(parameters["agent"]), what=what, text=text)
    return "\n".join((asked, *lines, *tool_calls(parameters, language)))


def tool_calls(parameters: Mapping[str, Any], language: Language) -> Iterator[str]:
    """Yields a line for each day of the tool calls that a proposal rests on."""
    zh = language == "zh"
    for day, calls in groupby(parameters.get(COMMANDS, ()), lambda call: _date(call[0], language)):
        told = (_OUTCOMES[outcome][zh].format(f"“{_printable(text)}”") for _, outcome, text in calls)
        yield _TOOL_CALLS[zh].format(day, ("；" if zh else "; ").join(told))


def _steps(effect: Effect, language: Language) -> Iterator[str]:
    zh = language == "zh"

    def names(memories: Sequence[MemoryRecord]) -> str:
        return ("、" if zh else " and ").join(_quoted(each.path) if each.path else _words(each) for each in memories)

    if effect.action != "edit" or effect.before[0].text != effect.after[0].text:
        yield _STEPS[effect.action][zh].format(old=names(effect.before), new=names(effect.after))
    if effect.action == "edit":
        (old,), (new,) = effect.before, effect.after
        changed = [field for field in _FIELDS if getattr(old, field) != getattr(new, field)]
        for field in changed or ([] if old.text != new.text else ["time"]):
            was, value = (_value(field, getattr(each, field)) for each in (old, new))
            template = _STEPS["new field" if old.n == NEW else "field"][zh]
            name = _FIELDS.get(field, "时间") if zh else field.replace("expires", "expiry")
            yield template.format(field=name, old=names([old]), was=was, value=value)


def _value(field: str, value: Any) -> str:
    if value is None:
        return "–"
    return to_datetime(value).date().isoformat() if field in ("time", "expires") else _printable(str(value))


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _shown(value: object, language: Language) -> str:
    if isinstance(value, list):
        return ("、" if language == "zh" else ", ").join(map(_quoted, value))
    return _quoted(value) if isinstance(value, str) else str(value)


def _words(memory: MemoryRecord, start: int = 0) -> str:
    """Quotes a memory, from `start` if it is long."""
    return _quoted(f"…{memory.text[start:]}" if start and len(memory.text) > _QUOTED_CHARACTERS else memory.text)


def _quoted(text: str) -> str:
    return f"“{shortened(_printable(text[: 4 * _QUOTED_CHARACTERS]), _QUOTED_CHARACTERS)}”"


def _date(time: int, language: Language) -> str:
    day = to_datetime(time).date()
    return f"{day.year}年{day.month}月{day.day}日" if language == "zh" else day.isoformat()


def _each(sources: Sequence[MemoryRecord], language: Language) -> str:
    dated, more, comma, last = (
        ("{}（{}）", "另外 {} 条", "、", "和") if language == "zh" else ("{} ({})", "{} more", ", ", " and ")
    )
    parts = [dated.format(_words(each), _date(each.time, language)) for each in sources[:_MOST_QUOTED]]
    if len(sources) > _MOST_QUOTED:
        parts.append(more.format(len(sources) - _MOST_QUOTED))
    return last.join(filter(None, (comma.join(parts[:-1]), parts[-1])))
