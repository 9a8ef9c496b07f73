"""Tells what a turn does, in English or Chinese: it asks, orders, narrates or corrects. Also which task it sets."""

import re

from remory.text.patterns import regex
from remory.text.sentences import sentences_of
from remory.text.terms import phrase_of

_READ_CHARACTERS = 2000
_FILLER = (
    r"^\W*(?:(?:ok(?:ay)?|k|so|now|and|but|also|then|right|yes|yeah|yep|no|hey|hm+|oh|btw|great|cool|nice|good|thanks"
    r"|q|好的?|行|嗯|那|对了|然后|顺便|另外)(?![a-z])\W*)*"
)
_QUESTION = regex(
    rf"[?？]\W*$|{_FILLER}(?:what|why|how|who|whose|which|where|when(?= (?:did|do|does|is|was|will)\b)|whats|hows|whos"
    r"|wheres|is|are|was|were|did|does|do (?:we|i|you)|remind me|tell me)\b"
    r"|为什么|为啥|怎么|什么|多少|几[点个号天]|哪|谁|是不是|有没有|[吗呢]\W*$",
    re.IGNORECASE,
)
_VERBS = (
    "add address apply build bump change check clean close commit continue convert create cut debug delete deploy do "
    "drop edit fetch find finish fix generate get give go help implement install keep look make merge move open pull "
    "push put read rebase refactor release remove rename reply rerun resolve restart retry revert review rewrite run "
    "send set ship show sort squash start stop switch tag test tidy try undo update upgrade use write"
)
_ORDER = regex(
    rf"{_FILLER}(?:(?:please|pls|just|let'?s|(?:can|could|would|will) (?:you|we|u)"
    r"|i(?: want| need|'d like) (?:you )?to) )*"
    rf"(?:{'|'.join(_VERBS.split())})\b(?! (?:we|i|you|is|are|was|were|has)\b)"
    rf"|{_FILLER}(?:请|帮我|帮忙|麻烦|把|给我|继续|先|再|加|改|写|跑|删|修|装|提交|推送|部署|发布|合并|回滚)",
    re.IGNORECASE,
)
_POLITE = regex(r"能|可以|[好行]吗")
_NARRATION = regex(
    r"^\W*(?:(?:ok(?:ay)?|now|first|next|sure|good|great)\W+)*(?:let me|let's|i(?:'ll| will|'m going to| need to)\b"
    r"|(?:look|check|read|search|runn|investigat)ing\b)|^\W*(?:好的\W*)?(?:我先|我来|让我|接下来|我看|我去|正在)",
    re.IGNORECASE,
)
_CORRECTION = regex(
    r"^\W*(?:(?:ugh|hm+|oh|wait)\W+)?(?:no(?! (?:problem|worries|rush))|nope|wrong|stop|wait|not\b|undo|revert"
    r"|i (?:said|told you)|that'?s (?:not|wrong)|that (?:did|does|is) ?n[o']?t)\b"
    r"|\bstill (?:\w+ing|broken|fails|the same)\b|\b(?:did|does)n'?t (?:work|help|fix)"
    r"|\b(?:did ?n[o']?t|never) ask(?:ed)? (?:for|you)\b|\b(?:rip|take|back) (?:it|that|this) (?:back )?out\b"
    r"|^\W*(?:不对|不是|不行|错了|别|还是)|撤[销掉回]|谁[让叫]你|没[让叫]你|改回去",
    re.IGNORECASE,
)
_INSTRUCTION = regex(
    r"(?:^|[.!,;] )(?:please )?(?:always|never|don'?t|do not)\b(?! (?:know|mind|worry|think))|\bI (?:prefer|always)\b"
    r"|\b(?:from now on|going forward)\b|以后|今后|一律|永远不?要|每次都要|我(?:更喜欢|习惯|偏好)",
    re.IGNORECASE,
)
_LOOKS_BACK = regex(
    r"\b(?:did|was|were|(?:have|had) (?:i|we|you)|(?:i|we)'ve|how (?:many|much|long)|who|when (?:is|do|does))\b"
    r"|[过了谁]",
    re.IGNORECASE,
)
# For each kind of task: the words that set it, and those of the rules that govern it.
_TASKS = (
    (
        r"\b(?:install|dependenc\w+|packages?|librar(?:y|ies))\b|\b(?:add|bump|upgrade) [@a-z][\w@/.-]*\W*$"
        r"|安装|装一?[个下]|依赖",
        "npm pnpm yarn bun pip uv poetry conda cargo lockfile dependency 依赖",
    ),
    (r"\bcommit\b|提交", "commit 提交"),
    (
        r"\b(?:push|merge|rebase|pr|pull request|branch)\b|推送|合并|分支",
        "push merge rebase squash pr branch 推送 合并 分支",
    ),
    (r"\b(?:deploy|release|ship|prod|production)\b|部署|发布|上线|发版", "deploy release 部署 发布 上线 发版"),
    (r"\b(?:tests?|specs?)\b|测试|单测", "test pytest jest vitest mock 测试 单测"),
    (r"\b(?:migrations?|columns?|schema)\b|迁移|字段|建表", "migration schema 迁移"),
    (r"\b(?:command|one-liner|alias|shell)\b|命令", "shell bash zsh fish powershell"),
)


def is_question(sentence: str) -> bool:
    """Whether it asks for information. "Can you fix it?" is an order."""
    return bool(_QUESTION.search(sentence[:_READ_CHARACTERS])) and not is_order(sentence)


def only_asks(text: str) -> bool:
    """Whether it is one question for information, by its words too: a polite request or a tag has only the mark."""
    bare = text.rstrip("?？")
    return bare != text and len(sentences_of(text)) == 1 and is_question(bare) and not _POLITE.search(bare)


def is_order(sentence: str) -> bool:
    return bool(_ORDER.match(sentence[:200]))


def asks_something(text: str) -> bool:
    return any(map(is_question, _sentences(text)))


def states_something(text: str) -> bool:
    """Whether any sentence is more than a question, an order, or an assistant's word of what it is about to do."""
    return any(not (is_question(each) or is_order(each) or _NARRATION.match(each)) for each in _sentences(text))


def seeks_help(text: str) -> bool:
    """Whether it sets a task or asks for advice, and does not ask what happened."""
    return not _LOOKS_BACK.search(text) and any(is_order(each) or is_question(each) for each in _sentences(text))


def gives_instruction(text: str) -> bool:
    """Whether it says how things are to be done from now on."""
    return bool(_INSTRUCTION.search(text[:_READ_CHARACTERS]))


def is_correction(reply: str) -> bool:
    """Whether a reply rejects the turn before it."""
    return bool(_CORRECTION.search(reply[:200]))


def governing_terms(prompt: str) -> list[str]:
    """Returns the index terms of rules that bear on the tasks which a prompt sets, though it does not use them."""
    orders = [sentence for sentence in _sentences(prompt) if is_order(sentence)]
    words = (words for sets, words in _TASKS if any(re.search(sets, each, re.IGNORECASE) for each in orders))
    return [word if not word.isascii() else phrase_of(word)[0] for each in words for word in each.split()]


def _sentences(text: str) -> list[str]:
    return sentences_of(text[:_READ_CHARACTERS])
