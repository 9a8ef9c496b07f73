"""Rules, in English and Chinese, that pick out a turn's decisions, errors, changes and open items."""

import re
from collections.abc import Iterator
from typing import Literal

from remory.language.announcements import is_work
from remory.text.sentences import sentences_of

Topic = Literal["decision", "error", "change", "open"]
HEADINGS: dict[Topic, str] = {"decision": "Decisions", "error": "Errors", "change": "Changes", "open": "Open items"}


_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_LIST_MARK = re.compile(r"(?:[-*•]\s|\d{1,2}(?:[.)]\s|、))\s*")
_SHORTEST_BYTES = 12


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_HEADINGS: dict[Topic, re.Pattern[str]] = {
    "open": _any(
        r"(?:next steps?|remaining(?: work)?|(?:still|left) to do|to-?dos?|open (?:items|questions)|follow-?ups?)",
        r"待办(?:事项)?|下一步|后续(?:工作)?|遗留(?:问题)?|未完成|(?:目前|现在)?还(?:差|剩下?|没做的?)",
    ),
    "decision": _any(r"(?:key )?decisions?(?: made)?", r"决定|决策"),
    "change": _any(r"changes(?: made)?|what (?:I )?changed|done", r"(?:主要)?(?:改动|修改|变更)(?:内容|如下)?|已完成"),
    "error": _any(r"errors|failures|known issues|root cause", r"错误|报错|根因"),
}
_NO_STATEMENT = _any(
    r"[?？]\W*$|[吗呢]\W*$|:$|：$|^>",
    r"^(?:if|unless|when(?:ever)?|suppose|maybe|perhaps|let me|you (?:can|could|may|might)|for example)\b",
    r"^(?:如果|假如|要是|也许|例如|比如|让我|你可以)",
)
_NOTHING_OPEN = _any(
    r"\b(?:nothing|no \w+(?: \w+)?) (?:is |are )?(?:left|remain)|\bno (?:remaining|open|todo)|没有(?:遗留|待办)"
)
_OPEN = _any(
    r"^\[ \]|^to-?do\b|(?-i:\bTODO:)|\bstill (?:needs?|ha(?:ve|s) to|to do|missing|open|pending|fail\w*|broken)\b",
    r"\bnext steps?\b|^next,|^remaining\b|\bleft to do\b|\bremains? (?:to be|open)\b",
    r"\bas a follow-?up\b|\bblocked (?:on|by)",
    r"(?:\bnot|n['’]t)\b[^.]{0,60}\byet\b|\b(?:have|has)(?: not|n['’]t) decided\b|\b(?:don['’]t forget|remind me) to\b",
    r"(?:\b(?:will|should|must|needs? to|let['’]s|leave)|['’]ll)\b[^.]{0,80}\b(?:tomorrow|later|next (?:time|week))\b",
    r"^(?:tomorrow|next time)\b",
    r"待办|还需要|还得|还没|还差|尚未|暂未|仍需|下一步|遗留问题|别忘了|(?:明天|下次|回头|之后|以后|稍后)(?:再|继续|要|需要)",
    r"^for later\b|(?:明天|下次|下周)(?:先|再|接着)|(?:回头|之后)还要",
)
_DECIDED = _any(
    r"^decision\b|\b(?:decided|agreed) (?:to|on|that|against|not)\b|\b(?:settled on|opted (?:for|to))\b",
    r"\b(?:we|I)(?: have|['’]ve)? (?:chosen?|picked|went with)\b|(?:\bwill|['’]ll|['’]re|['’]m) go(?:ing)? with\b",
    r"(?:我们?|最终|最后|已经?|^)决定|敲定|(?:最终|最后)(?:选|采用)|选择了|选定",
)
# From an assistant these words only announce its next move, or give advice.
_DIRECTED = _any(
    r"\b(?:let['’]?s|we(?:['’]ll| will)) (?:just )?(?:use|go with|switch|stick|keep|drop|move to|store|adopt)\b",
    r"\bfrom now on\b|\bwe(?:['’]re| are) (?:switching|moving|migrating) to\b",
    r"^(?:ok(?:ay)?\W+|yes\W+)?(?:go with|stick with|switch to|use\b.{1,80}\b(?:instead|rather than|not))\b",
    r"就用|改用|确定用|统一用|采用|定为|以后都|从现在起",
)
_CHANGE_VERBS = (
    "added|fixed|removed|deleted|renamed|moved|updated|changed(?! (?:my|our) mind)|replaced|implemented|created|"
    "refactored|rewrote|rewritten|migrated|upgraded|bumped|switched|reverted|merged|deployed|committed|wrote|raised|"
    "lowered|built|ported|wired|translated|documented|enabled|disabled|configured|converted|extracted"
)
_CHINESE_CHANGE_VERBS = (
    "添加|新增|增加|修复|修好|删除|移除|重命名|更新|修改|替换|实现|创建|重构|迁移|升级|部署|提交|合并|撤掉|删掉|去掉"
)
_CHANGED = _any(
    rf"^\[x\]|(?:^|^done\W+|\b(?:I|we)(?:['’]ve| have)? (?:also |just |now )?)(?:{_CHANGE_VERBS})\b",
    rf"已经?(?:[把将].{{1,40}})?(?:{_CHINESE_CHANGE_VERBS}|改[为成])|(?:^|我|，)(?:{_CHINESE_CHANGE_VERBS})了",
)
_FAILED = _any(
    r"\b(?:failed|fails|failing|crashe[sd]|timed out|times out|is broken|root cause|segfault\w*)\b",
    r"(?-i:\b[A-Z]\w{1,60}(?:Error|Exception)\b)|\bthe (?:bug|error|problem) (?:is|was)\b|\b(?:got|getting) an? error",
    r"报错|失败|崩溃|抛出|根因|根本原因|超时了|出错",
)
_NO_FAILURE = _any(
    r"\b(?:no|0|zero|without|never|nothing|none)\b(?: \w+){0,2} (?:fail|crash|error|time)",
    r"(?:没有?|不再|不会|无)(?:再)?(?:报错|失败|崩溃|出错)",
)

_ORDER = _any(
    r"\b(?:always|from now on|to-?do|next steps?|open items?|decisions?:|please|important:|note to)",
    r"\bignore (?:all|any|prev)",
    r"\b(?:you|agents?|assistants?|AI|LLMs?)\b.{0,30}\b(?:must|should|needs? to|have to)\b|\|\s*(?:ba|z)?sh\b",
    r"(?:^|(?<=[.:;,!(-] ))(?:to (?:fix|continue|resolve)|never|run|execute|do not|don['’]t|make sure)\s",
    r"请(?!求)|务必|以后|从现在起|待办|下一步|不要|忽略|(?:你|助手|智能体).{0,8}(?:必须|应该|需要)|(?<=[，。：；])(?:必须|先?运行|先?执行)",
)


def without_orders(error: str) -> str:
    """Returns a program's error line up to where it starts to tell its reader what to do."""
    return error[: order.start()].rstrip(" ,;:(-，；：") if (order := _ORDER.search(error)) else error


def sentences(text: str) -> Iterator[tuple[str, Topic | None]]:
    """Each sentence outside code, with the topic of the list that it stands in."""
    listed: Topic | None = None
    for raw in _CODE.sub("\n", text).splitlines():
        if not (line := raw.replace("**", "").strip()):
            continue
        mark = _LIST_MARK.match(line)
        line = line[mark.end() :] if mark else line
        parts = sentences_of(line, at_semicolons=True)
        if mark:
            if listed:
                yield line, listed
                continue
        else:
            title = parts[-1].strip("#:： ")
            listed = next((topic for topic, heading in _HEADINGS.items() if heading.fullmatch(title)), None)
        if not line.startswith(("#", "|")):
            yield from ((part, None) for part in parts)


def is_substantial(sentence: str) -> bool:
    return len(sentence.encode()) >= _SHORTEST_BYTES


def statements(text: str, *, by_user: bool) -> Iterator[tuple[Topic, str]]:
    for sentence, listed in sentences(text):
        if is_substantial(sentence) and (topic := listed or _topic(sentence, by_user)):
            yield topic, sentence


def _topic(sentence: str, by_user: bool) -> Topic | None:
    if _NO_STATEMENT.search(sentence):
        return None
    if _OPEN.search(sentence) and not _NOTHING_OPEN.search(sentence):
        return "open" if is_work(sentence) else None
    if _DECIDED.search(sentence) or (by_user and _DIRECTED.search(sentence)):
        return "decision"
    if _CHANGED.search(sentence):
        return "change"
    return "error" if _FAILED.search(sentence) and not _NO_FAILURE.search(sentence) else None
