"""The questions that a sentence answers, for statements whose words differ from the way one asks for them."""

import re

from remory.text.patterns import regex

_WHO = r"(?P<who>\bI|\b[Ww]e|\b[Mm]y [a-z]+|\b(?:[Tt]he )?[Uu]ser|\b(?!He|She|It|They|This|That|The\b)[A-Z][a-z]+)"
_THEN = r"(?:['’](?:m|s|ve|re))?(?: (?:am|is|are|has|have|just|now|recently|also|still|usually|always|finally))* "
_CHINESE_WHO = r"^(?P<who>[一-鿿]{1,4}?|[A-Z][a-z]+ ?)(?:现在|目前|已经|最近|刚刚?|平时|一直|去年|上个月|每天)*"
_TRADES = "developer|engineer|designer|nurse|teacher|lawyer|scientist|chef|pilot"

_ENGLISH = {
    r"(?:(?:moved|relocated) to|based in|settled in) [A-Z]": "Where {do} {who} live?",
    r"(?:works? (?:at|for)|joined|(?:got|took|started) a (?:new )?job at|employed by) [A-Z]": (
        "Which company {do} {who} work for, who is {whose} employer?"
    ),
    rf"(?:works? as an? |an? (?:\w+ ){{0,2}}(?:{_TRADES})\b)": "What is {whose} job, profession or occupation?",
    r"drives? an? ": "What car or vehicle {do} {who} have?",
    r"(?:was )?born (?:on|in \d)": "When is {whose} birthday, what is {whose} age?",
    r"(?:grew up in|(?:was )?born in|originally from|comes? from) [A-Z]": "What is {whose} hometown?",
    r"(?:graduated from|studied at|majored in|a degree in) ": "What is {whose} education, which university or school?",
    r"(?:speaks?|fluent in) [A-Z]": "Which languages {do} {who} know?",
    r"(?:allergic to|[a-z]+[ -]intolerant)": "What allergies {do} {who} have, what to avoid?",
    r"(?:(?:a )?(?:vegetarian|vegan|pescatarian)|(?:do(?:es)?n['’]t|never) eats?)\b": (
        "What is {whose} diet, any food restrictions?"
    ),
    r"(?:got )?married (?:to )?[A-Z]": "Who is {whose} spouse, wife or husband?",
    r"reports? to [A-Z]": "Who is {whose} manager or boss?",
    r"(?:adopted|ha(?:ve|s)|got|owns?) (?:an?|two|three) (?:\w+ )?(?:dog|cat|puppy|kitten|rabbit|parrot)s?\b": (
        "What pets {do} {who} have?"
    ),
    r"plays? the (?!role|part|game)": "What musical instrument {do} {who} play?",
    r"(?:earns?|makes?|paid) [$€£]\d": "What is {whose} salary or income?",
}
_CHINESE = {
    r"搬[到去]|定居": "{who}住在哪里？",
    r"(?:在.{1,14}(?:上班|任职)|入职|跳槽到)": "{who}在哪家公司工作？",
    r"是一?[个名位]?.{0,6}(?:工程师|程序员|设计师|老师|医生|护士|律师|厨师)": "{who}的职业是什么，做什么工作？",
    r"(?:出生于\d|是?.{2,12}[日号]出生)": "{who}的生日是哪天，年龄多大？",
    r"(?:来自|在.{2,6}长大)": "{who}的老家、家乡在哪里？",
    r"毕业于": "{who}上的哪所大学，什么学历？",
    r"(?:对.{1,8}过敏|不吃|吃素)": "{who}饮食上有什么忌口？",
    r"养了": "{who}有什么宠物？",
}
_RULES = [
    *((regex(f"{_WHO}{_THEN}{said}"), question) for said, question in _ENGLISH.items()),
    *((regex(f"{_CHINESE_WHO}(?<![不没])(?:{said})"), question) for said, question in _CHINESE.items()),
]
_ANY_RULE = regex("|".join((*_ENGLISH, *_CHINESE)))
_OWN = {"i": ("do", "I", "my"), "we": ("do", "we", "our")}


def questions_answered(sentence: str) -> list[str]:
    if not _ANY_RULE.search(sentence):
        return []
    return [_worded(question, said["who"].strip()) for rule, question in _RULES if (said := rule.search(sentence))]


def _worded(question: str, subject: str) -> str:
    subject = re.sub(r"^(?:My|The)\b", lambda word: word[0].lower(), subject)
    do, who, whose = _OWN.get(subject.lower(), ("does", subject, f"{subject}'s"))
    return question.format(do=do, who=who, whose=whose)
