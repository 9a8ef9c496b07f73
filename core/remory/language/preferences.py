"""Whether a statement is about the person, and so holds everywhere, or about one project."""

import re

from remory.text.patterns import regex
from remory.text.sentences import sentences_of

_READ_CHARACTERS = 2000
_WORK = (
    r"(?:repo|repository|monorepo|project|code ?base|workspace|package|crate|module|library|service|microservice"
    r"|app|application|website|site|folder|directory|branch|api|backend|frontend|pipeline|test suite)"
)
_HAN_WORK = "(?:项目|項目|專案|工程|仓库|倉庫|代码库|代碼庫|服务|应用|模块|目录|文件夹|分支|工作区|网站|库|repo)"
_EVERYWHERE = regex(
    rf"\b(?:all|every|any|each|across|whatever|whichever|regardless of)(?: of)?(?: (?:my|their|his|her|the))? "
    rf"(?:new )?(?:{_WORK}s?|repositories)\b|\beverywhere\b"
    rf"|(?:所有|全部|任何|每个|各个|任意)的?{_HAN_WORK}",
    re.IGNORECASE,
)
_ONE_PROJECT = regex(
    rf"\b(?:this|the current|our)(?: [\w.-]+)? {_WORK}\b"
    r"|\b(?:in|for|on|within) the(?: [\w.-]+)? (?:repo|repository|monorepo|project|code ?base|workspace)\b"
    r"|\bthe (?:repo|repository|monorepo|project|codebase)(?:'s| uses| has| is| requires)\b"
    r"|^here\b|\b(?:use[sd]?|run|prefers?) [^.]{1,60}\bhere\b"
    r"|(?<![\w/~.-])(?:\./)?(?:src|lib|tests?|apps?|packages|scripts)/"
    rf"|(?:(?<![版脚文样成副基日])本|(?<!应)该|(?<!因)此|这个?|這個?|当前|當前|我们的?)\s*(?:[a-z0-9_-]+\s*)?{_HAN_WORK}"
    r"|(?:项目|仓库|代码库)[里中内]",
    re.IGNORECASE,
)
# Narrower than `_EVERYWHERE`: "every service" and even "every project" may be the parts of one.
_ALL_PROJECTS = regex(
    r"(?<!not )\b(?:(?:in|for|on|across|to|with) (?:all|every|any|each)(?: one)?(?: of)? "
    r"(?:(?:my |our )?repo(?:s|sitory|sitories)?|my projects|(?:project|repo)s? (?:of mine|I |we ))"
    r"|(?:goes for|applies to|holds for|same (?:in|for)) (?:all|every|any) (?:other )?projects?"
    r"|(?:whatever|whichever|no matter (?:what|which)) (?:the )?(?:project|repo))\b"
    r"|(?:不管|无论|不论)(?:是|在)?(?:哪个|什么|啥)(?:项目|仓库)|我的?(?:所有|任何|每个)的?(?:项目|仓库)"
    r"|(?:所有|任何|每个|哪个|其他|别的)(?:项目|仓库)里?[都也](?:一样|这样|是|适用|如此)",
    re.IGNORECASE,
)
_ONLY_HERE = regex(r"\b(?:only|just) (?:here|in this|for this)\b|只[在是对]?这", re.IGNORECASE)
_ABOUT_ANOTHER = regex(r"(?:he|she|his|her|they|their)\b(?!.*\b(?:I|me|my)\b)|[他她](?!.*我)", re.IGNORECASE)
_LONGEST_AFTERTHOUGHT = 45
_TASTE = r"(?:prefer|like|love|dislike|hate|enjoy|speak|favour|favor)"
_OFTEN = r"(?:(?:always|never|generally|usually|really|strongly|personally|do not|don't|does not|doesn't|would) )*"
_THE_PERSON = regex(
    rf"(?i:\b(?:i|user|owner|he|she) {_OFTEN}(?:{_TASTE}s?|am|is|lives?|goes by|wants? to be)\b"
    r"|\bi'm\b|\b(?:my|user['’]s|his|her) (?:favou?rite|prefer\w+|name|pronouns|native|time ?zone|diet)\b"
    r"|\b(?:call|address) (?:me|the user)\b|\b(?:allergic|vegetarian|vegan)\b"
    r"|\b(?:answer|reply|respond|speak|talk|explain)(?: to)?(?: me| the user)? (?:in|briefly|concisely)\b(?! json)"
    r"|\b(?:short|brief|concise|terse|detailed) (?:answers|replies|explanations)\b"
    r"|\b(?:answers|replies|explanations) (?:short|brief|concise|in)\b"
    rf"|^{_TASTE}s\b)|^(?!It\b|Team\b)[A-Z][a-z]+(?: [A-Z][a-z]+)? {_OFTEN}{_TASTE}s\b"
    r"|(?:我(?!们)|用户|用戶|他(?!们)|她(?!们))[^，。]{0,6}(?:喜欢|喜歡|偏好|偏爱|讨厌|习惯|習慣|倾向|爱|不吃|过敏|是|住在)"
    r"|^(?:不?喜欢|偏好|讨厌)|叫我|称呼|用?(?:中文|英文|英语)(?:回答|回复|交流)|(?:回答|回复)[^，。]{0,4}(?:简洁|简短|中文|英文)"
)


def is_about_one_project(text: str, name: str = "") -> bool:
    """Whether it speaks of "this repo" or the like, or of the project called `name`."""
    text = text[:_READ_CHARACTERS]
    is_named = name and re.search(rf"(?:\b(?:in|for|on) (?:the )?|在\s*){re.escape(name)}(?![a-z0-9])", text, re.I)
    return bool(is_named or _ONE_PROJECT.search(text)) and not _EVERYWHERE.search(text)


def is_for_every_project(rule: str, said_next: str) -> bool:
    """Whether a rule says so itself, or in a short sentence after it: that goes for every repo."""
    after = next(iter(sentences_of(said_next[:_READ_CHARACTERS])), "")
    words = f"{rule} {after}" if len(after) <= _LONGEST_AFTERTHOUGHT and not after.endswith(("?", "？")) else rule
    return bool(_ALL_PROJECTS.search(words)) and not _ONLY_HERE.search(words)


def is_about_another(text: str) -> bool:
    """Whether it tells of a "he" or "she", whom only its conversation names."""
    return bool(_ABOUT_ANOTHER.match(text))


def is_about_the_person(text: str) -> bool:
    """Whether it plainly tells of the person's own tastes or ways, or says that it holds in every project."""
    text = text[:_READ_CHARACTERS]
    return bool(_THE_PERSON.search(text) or _EVERYWHERE.search(text))
