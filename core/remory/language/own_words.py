"""Removing from a turn what its author did not write: pasted text, code and Remory's own output."""

import re

from remory.language.prose import FENCED, any_of
from remory.store.origins import is_owners_words
from remory.store.records import MemoryRecord
from remory.text.patterns import regex

_TYPED_CHARACTERS = 2500  # in a longer message, all but the first and last paragraph counts as pasted
_TYPED_PARAGRAPH = 1200

_GAP = "\n\0\n"  # stands where a paste with a clear end was

# Pastes with a clear end: what a client marks as pasted or fetched, what lies between BEGIN and END, and `>` lines.
_MARKED = regex(
    r"<(paste[\w-]*|untrusted[\w-]*|document|email|readme)\b[^<>\n]{0,200}>.*?(?:</\1\b[^<>\n]{0,200}>|\Z)"
    r"|^[-=<]{3,5} ?(?:begin|start|content from|external_untrusted)[^\n]*\n.*?(?:^[-=<]{3,5} ?end[^\n]*|\Z)"
    r"|^ {0,3}>[^\n]*",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_TAGGED = regex(r"<([a-zA-Z][\w:-]{0,40})(?:\s[^<>\n]{0,200})?>.*?</\1>", re.DOTALL)
_QUOTATION = regex(r'"[^"]{48,}"|“[^”]{20,}”|「[^」]{20,}」')
_MACHINE_LINE = regex(
    r"^(?: {4}|\t| *(?:[>$|+{}<]|@@|//|/\*|\[?\d{4}-\d\d-\d\d[T ]\d)).*|^.*[{}] *$"
    r"|^ *(?:(?:error|fatal|warning|hint|remote|panic|错误|警告)(?:\[\w+\])? ?[:：]|\[?(?:ERROR|WARN|FATAL|INFO\b)"
    r"|npm (?:ERR!|WARN|error|warn)|E {3}|\S{1,200}:\d+(?::\d+)?: ).*"
    r"|(?:^Error|\b[A-Z]\w{1,60}(?:Error|Exception|Warning)): .*",
    re.MULTILINE,
)
# A heading, front matter, a mail's header or a speaker's label: from there on it is a document or a transcript.
_DOCUMENT = regex(
    r"^#{1,6} \S|\A---\n|^.{1,80}\n={3,}$|^\[?!\[|^-{2,12} ?(?:forwarded|original|转发|原始)|^begin forwarded"
    r"|^\W{0,3}(?:assistant|ai|system|tool|claude|chatgpt|bot|from|subject|助手|系统|发件人|主题)\W{0,2}[:：]"
    r"|^\w{1,20}(?:: |：).+\n+\w{1,20}(?:: |：)|^skip to (?:main )?content|\A(?=(?s:.)*\$ARGUMENTS\b)"
    r"|^(?:dear [\w .]{1,30}|(?:hi|hello) (?:all|team|everyone)|尊敬的.{1,12}|各位.{0,6})[,，:：!！]$"
    r"|^\[?\d{1,2}:\d\d\b.{0,30}:|\A(?=(?:user|human|用户) ?[:：].*\n)"
    r"|\A\W*(?:you are (?:an?|the|claude|chatgpt|codex)\b|你是一[个名位]|this session is being continued)",
    re.IGNORECASE | re.MULTILINE,
)

_SOURCE = (
    r"(?:readme(?:\.md)?|e?-?mail|letter|newsletter|(?:web ?)?(?:page|site)|article|post|docs?|documentation|document"
    r"|guide|tutorial|ticket|thread|comment|reply|message|template|snippet|changelog|transcript)"
)
_CHINESE_SOURCE = "(?:README|邮件|来信|网页|页面|网站|文章|文档|帖子|教程|工单|评论|留言|消息|模板|公告|原文)"
_OUTPUT = r"(?:errors?(?: message)?|warning|output|logs?|(?:stack ?)?trace(?:back)?|prints|printed|fails with)"
_SAYS = r"(?:says?|said|reads|states|writes|wrote|sent(?: me)?(?: this)?|replied)"
_WHERE_SAID = r"(?: (?:(?:on|in|via|at|to|over)(?: [\w#@'’-]+){1,3}|yesterday|today|earlier|this morning|last \w+))"
_NOT_THE_AUTHOR = r"(?<!\bI )(?<!\bwe )(?<!\bI've )(?<!\bI just )(?<!\bI already )(?<!\bas )(?<!\bthat )"
# A clause that ends in 说 names another speaker, unless it is the author's own or a turn of phrase such as 比如说.
_CHINESE_SPEAKER = (
    r"(?<![^\s，。！？；])(?!(?:那|就?像|正如|所以|但是?)?[我咱](?!们?(?:的|同事|老板|领导|客户|朋友|经理|[爸妈])))"
    r"[^\s，。！？；：:]{1,16}(?<![来如方是话再你实白单体地的先直么样者小以该格接说])(?<!坦率)(?:说[过道]?|留言)"
)
_FOLLOWS = r"\s?[:：](?!//)"
# Words that announce somebody else's text, which starts where they end.
_ANNOUNCES = any_of(
    rf"\b(?:this|the(?:ir)?|his|her|its|an?|following|\w+['’]s) (?:[\w'’.-]+ ){{0,3}}(?<!commit )(?<!error ){_SOURCE}"
    rf"(?: (?:from|of|on|by|I|we|that|below)\b[^:\n.]{{0,40}})?{_FOLLOWS}",
    rf"\b{_SOURCE} (?:also )?{_SAYS}(?: the following)?{_FOLLOWS}|^(?:readme(?:\.md)?|e-?mail){_FOLLOWS}$",
    rf"\b{_NOT_THE_AUTHOR}(?:says|said|wrote|sent(?: me| us)? this|replied|posted|commented"
    rf"|(?:told|texted|messaged|e-?mailed) (?:me|us)){_WHERE_SAID}{{0,2}}{_FOLLOWS}",
    rf"{_CHINESE_SPEAKER}{_FOLLOWS}",
    rf"\b(?:found|copied|pasted|got|received) (?:this|from)\b[^:\n.]{{0,40}}{_FOLLOWS}",
    rf"(?<!提交){_CHINESE_SOURCE}(?:[里上中]面?|的)?(?:内容|正文|说|写[着道的]|是这[么样][写说]的)?(?:如下|是)?{_FOLLOWS}",
    rf"(?<![我们来])(?:写道|回复说|发来的?|转发的|复制的|粘贴的){_FOLLOWS}",
    flags=re.MULTILINE,
)
_ANNOUNCES_OUTPUT = any_of(
    rf"\b(?:this|the|an?|following|it|got|getting) (?:[\w'’.-]+ ){{0,2}}{_OUTPUT}(?: I (?:get|got|see))?{_FOLLOWS}",
    rf"(?:报错|错误信息)了?(?:如下|是)?{_FOLLOWS}|(?:输出|日志|提示)(?:(?:如下|是){_FOLLOWS}|{_FOLLOWS}\n)",
    r"^Traceback \(most recent",
    flags=re.MULTILINE,
)
_READ_THIS = (
    r"\b(?:summari[sz]e|translate|proofread|explain|tl;?dr(?: of)?|what (?:is|does|do you (?:think|make) of)|read"
    r"|thoughts on|look at|reply to) (?:this|these|the following|the above)\b"
    r"|(?:总结|翻译|解释|概括|看看|看一?下|读一?下|回复)一?下?(?:这|下面|以下|上面)|这.{0,8}(?:什么意思|[干做]什么的|干嘛的)"
)
_ASKS_TO_READ = any_of(rf"(?:{_READ_THIS})[^\n:：.。]{{0,40}}(?:[.。]?\n|{_FOLLOWS})")
_ASKS_AFTERWARDS = any_of(rf"\n[^\n]{{0,20}}(?:{_READ_THIS})[^\n]{{0,40}}\Z")
_ASKS_TO_RELAY = any_of(
    _READ_THIS,
    r"\b(?:fetch|read|open|summari[sz]e|check|look at)\b.{0,40}(?:https?://|\b(?:web ?)?(?:page|site)\b|\breadme\b)",
    rf"\bwhat does\b.{{0,60}}\bsay\b|(?:总结|翻译|抓取|打开|读|看).{{0,12}}(?:https?://|{_CHINESE_SOURCE})",
)
_ASKS_TO_REWORD = any_of(r"\b(?:translate|summari[sz]e|proofread|rephrase)\b|翻译|译成|总结|概括|润色")
# One sentence that reports what a source says.
_REPORTED = any_of(
    rf"\b(?:{_SOURCE} (?:also )?(?:{_SAYS}|tells|recommends)|according to (?:the|their|this) {_SOURCE})\b.*?(?:\.\s|$)",
    rf"{_CHINESE_SOURCE}[里上中]?面?(?:说(?!明)|写着|要求|建议)[^。\n]*",
    flags=re.MULTILINE,
)

# Where the author's own words start again, in the last paragraph. A document's own last paragraph seldom opens so.
_RESUMES = regex(
    r"(?i:(?:^|(?<=[.!?。！？])) ?(?:anyway|btw|by the way|unrelated|separately)\b)"
    r"|(?:^|(?<=[。！？]))(?:对了|顺便|话说)"
    r"|\A(?:(?i:that(?:['’]s| is| was) (?:it|all|the)|the above|(?:also|and|oh)\W+(?:I|my))\b|以上|上面|另外\W?我"
    r"|(?:also|and|oh|ok|so|i|we|my|from now on|can you|please)\b)",
    re.MULTILINE,
)
_SIGNATURE = regex(
    r"^(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|thanks|cheers|sincerely|此致|祝好)[,，!！]?\n.{1,40}\n\n"
    r"(?!p\.?s\b|附)(?=(?:.+\n?)+\Z)",
    re.IGNORECASE | re.MULTILINE,
)
_PARAGRAPH = regex(r"\s*(?:.+\n?)*")
_GAP_NEXT = regex(r"\s*(?:\0|\"[^\"]{48,}\"|“[^”]{20,}”|「[^」]{20,}」)")
_ENDS = 10_000  # of a longer text, only this much of each end is looked at


_OWN_BLOCK = re.compile(r"<remory-context>\s*From Remory.*?(?:</remory-context>|\Z)", re.DOTALL)
# An entry that was copied out of a block, with the quoted lines of a handoff.
_OWN_ENTRY = re.compile(r"^- \[[0-9a-f]{8} \d{4}-\d\d-\d\d [^\]\n]{1,40}\] .*(?:\n  > .*)*", re.MULTILINE)


def typed_text(text: str) -> str:
    """Return what the person may have typed themselves, judged by layout and by how they introduce the rest.

    The reader judges what is left.
    """
    text = _with_gaps(text)
    if "\0" not in text and not _MACHINE_LINE.search(text) and (request := _ASKS_AFTERWARDS.search(text)):
        text = text[request.start() :] if text.count("\n") > 1 else text
    starts = (_start_of(_DOCUMENT, text), _end_of(_ANNOUNCES, text), _end_of(_ASKS_TO_READ, text))
    text = _without_paste(text, min(starts))
    if len(text) > _TYPED_CHARACTERS:
        first, last = text.partition("\n\n")[0], text.rpartition("\n\n")[2]
        is_framed = "<" not in first and "</" not in last
        text = "\n".join(paragraph for paragraph in (first, last) if is_framed and len(paragraph) <= _TYPED_PARAGRAPH)
    text = _without_output(_QUOTATION.sub(_GAP, _TAGGED.sub(_GAP, text)))
    return _MACHINE_LINE.sub("", _REPORTED.sub("\n", text)).replace("\0", "").strip()


def written_text(text: str) -> str:
    """Return an assistant's own prose, without code blocks and what it passes on from a page or a document."""
    text = _with_gaps(text)
    return _REPORTED.sub("\n", _without_paste(text, _end_of(_ANNOUNCES, text))).replace("\0\n", "").strip()


def speakers_words(turn: MemoryRecord, longest: int | None = None) -> str:
    """Return what the turn's speaker, a person or an assistant, wrote themselves in its first `longest` characters."""
    return (typed_text if is_owners_words(turn) else written_text)(turn.text[:longest])


def has_paste(text: str) -> bool:
    """Whether a person's turn holds more than they typed."""
    return typed_text(text).split() != text.split()


def asks_to_relay(text: str) -> bool:
    """Whether a person's turn asks what a text says, so that the answer is that text's words and nobody's plan."""
    typed = typed_text(text)
    return bool(_ASKS_TO_RELAY.search(typed) or (_ASKS_TO_REWORD.search(typed) and has_paste(text)))


def _with_gaps(text: str) -> str:
    text = _MARKED.sub(_GAP, FENCED.sub(_GAP, without_own_output(text).replace("\r\n", "\n"))).strip("\n")
    return text if len(text) <= 2 * _ENDS else text[:_ENDS] + text[-_ENDS:]


def _start_of(pattern: re.Pattern[str], text: str) -> int:
    return found.start() if (found := pattern.search(text)) else len(text)


def _end_of(announcement: re.Pattern[str], text: str) -> int:
    """Return where an announced paste starts that has no clear end, or the text's length."""
    ends = (found.end() for found in announcement.finditer(text) if not _GAP_NEXT.match(text, found.end()))
    return next(ends, len(text))


def _without_paste(text: str, start: int) -> str:
    """Cut from `start` to where the author's own words resume, or to the end."""
    paste = text[start:]
    if signature := _SIGNATURE.search(paste):
        return f"{text[:start]}\n\n{paste[signature.end() :]}"
    _, gap, last = paste.strip().rpartition("\n\n")
    resumed = _RESUMES.search(last if gap else f"\0{last}")
    return f"{text[:start]}\n\n{resumed.string[resumed.start() :]}" if resumed else text[:start]


def _without_output(text: str) -> str:
    """Cut the paragraph that follows an announcement of a program's output."""
    start = _end_of(_ANNOUNCES_OUTPUT, text)
    if start == len(text) or not (output := _PARAGRAPH.match(text, start)):
        return text
    return f"{_without_paste(text[: output.end()], start)}\n{_without_output(text[output.end() :])}"


def without_own_output(text: str) -> str:
    """Remove Remory's context blocks, and entries that were copied out of them."""
    return _OWN_ENTRY.sub("", _OWN_BLOCK.sub("", text))
