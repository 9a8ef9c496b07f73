"""A memory's title, topic, importance, keywords, gist and questions, by rules."""

import re
from collections import Counter
from collections.abc import Iterator

from remory.language.prose import any_of, is_asserted, sentences, strip_lead_in
from remory.language.topics import topics_in
from remory.store.descriptions import Description, Finding
from remory.store.records import DEFAULT_IMPORTANCE
from remory.text.patterns import regex
from remory.text.stop_words import CHATTER, STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import HAN, analyse
from remory.text.words import STOP_TERMS, is_chatter

_WHO = r"(?P<who>\bI|\b[Ww]e|\b[Mm]y [a-z]+|\b(?:[Tt]he )?[Uu]ser|\b(?!He|She|It|They|This|That|The\b)[A-Z][a-z]+)"
_THEN = r"(?:['’](?:m|s|ve|re))?(?: (?:am|is|are|has|have|just|now|recently|also|still|usually|always|finally))* "
_CHINESE_WHO = rf"^(?P<who>[{HAN}]{{1,4}}?|[A-Z][a-z]+ ?)(?:现在|目前|已经|最近|刚刚?|平时|一直|去年|上个月|每天)*"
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


READ_CHARACTERS = 4000
LONGEST_TITLE, MOST_KEYWORDS, MOST_QUESTIONS = 70, 6, 3
IMPORTANCES = {"low": 0.3, "normal": DEFAULT_IMPORTANCE, "high": 0.65, "vital": 0.8}

_GIST_FROM, _LONGEST_QUOTE = 400, 280
_VITAL = any_of(
    r"\b(?:allerg\w+|critical|must (?:not|never)|emergency|medication|deadline|important)\b",
    r"过敏|务必|千万|严禁|紧急|截止|重要",
)
_TRIVIAL = any_of(r"\b(?:for now|temporar\w+|not important|just testing|scratch)\b", r"暂时|临时|不重要|随便")
_CLAUSE_END = regex(r"[,;:]\s|\s[—–-]\s|\s\(|[，；：（]| (?:because|since|so that|which) ")
_WORD = regex(r"[A-Za-z][\w+#]*(?:[./-]\w+)*", re.ASCII)
_CHINESE_GLUE = regex(
    f"[^{HAN}]+|喜欢|决定|使用|以后|现在|已经|因为|所以|但是|可以|需要|一[个只名]|[{''.join(sorted(STOP_CHARACTERS))}对去到用不很有要从]"
)
_COMMON = (
    STOP_WORDS | CHATTER | {"use", "uses", "used", "like", "get", "got", "make", "want", "need", "always", "never"}
)


def describe(text: str) -> Description:
    """Describe a text. Each finding quotes the sentence that it came from."""
    said = [sentence[:_LONGEST_QUOTE] for sentence in sentences(text[:READ_CHARACTERS])] or [
        text.strip()[:_LONGEST_QUOTE]
    ]
    if is_chatter(text):
        return Description((Finding("importance", IMPORTANCES["low"], said[0]),))
    terms = {sentence: analyse(sentence).terms.split() for sentence in said}
    gist = _gist(terms) if len(text) > _GIST_FROM else ()
    return Description((_title(said[0]), *_topic(terms), _importance(said), *_keywords(said), *gist, *_questions(said)))


def questions_answered(sentence: str) -> list[str]:
    """Return the questions that a sentence answers: "I moved to Oslo" gives "Where do I live?"."""
    if not _ANY_RULE.search(sentence):
        return []
    return [_worded(question, said["who"].strip()) for rule, question in _RULES if (said := rule.search(sentence))]


def _worded(question: str, subject: str) -> str:
    subject = re.sub(r"^(?:My|The)\b", lambda word: word[0].lower(), subject)
    do, who, whose = _OWN.get(subject.lower(), ("does", subject, f"{subject}'s"))
    return question.format(do=do, who=who, whose=whose)


def _title(first: str) -> Finding:
    title = strip_lead_in(first) or first
    if len(title) > LONGEST_TITLE:
        ends = [end.start() for end in _CLAUSE_END.finditer(title, LONGEST_TITLE // 4, LONGEST_TITLE)]
        title = title[: ends[-1]] if ends else title[: LONGEST_TITLE - 1].rsplit(" ", 1)[0] + "…"
    return Finding("title", title.rstrip(".。:： ") or title, first)


def _topic(terms: dict[str, list[str]]) -> Iterator[Finding]:
    """Yield the topic that most words point to, unless two are level."""
    votes = {sentence: topics_in(sentence, own) for sentence, own in terms.items()}
    leaders = sum(votes.values(), Counter[str]()).most_common(2)
    if leaders and (len(leaders) == 1 or leaders[0][1] > leaders[1][1]):
        topic = leaders[0][0]
        yield Finding("topic", topic, max(votes, key=lambda sentence: votes[sentence][topic]))


def _importance(said: list[str]) -> Finding:
    if _TRIVIAL.search(said[0]):
        return Finding("importance", IMPORTANCES["low"], said[0])
    if quote := next((sentence for sentence in said[:5] if _VITAL.search(sentence) and is_asserted(sentence)), None):
        return Finding("importance", IMPORTANCES["vital"], quote)
    return Finding("importance", IMPORTANCES["normal"], said[0])


def _keywords(said: list[str]) -> Iterator[Finding]:
    """Yield the best keywords: names and identifiers first, then what recurs, then long words."""
    worth: Counter[str] = Counter()
    first_use: dict[str, Finding] = {}
    for sentence in said:
        for word, value in _candidates(sentence):
            worth[word.lower()] += value
            first_use.setdefault(word.lower(), Finding("keyword", word, sentence))
    return (first_use[word] for word, _ in worth.most_common(MOST_KEYWORDS))


def _candidates(sentence: str) -> Iterator[tuple[str, int]]:
    for match in _WORD.finditer(sentence):
        word = match[0]
        is_name = not word.isalpha() or not word[1:].islower() or (word[0].isupper() and match.start() > 0)
        if (
            word.lower() not in _COMMON
            and (2 if is_name else 4) <= len(word) <= 40
            and sentence[match.end() :][:1] != "'"
        ):
            yield word, 25 if is_name else min(len(word), 10)
    if not sentence.isascii():
        yield from ((run, 10) for run in _CHINESE_GLUE.split(sentence) if 2 <= len(run) <= 6)


def _gist(terms: dict[str, list[str]]) -> Iterator[Finding]:
    """Yield the sentence that shares most with the others."""
    telling = {sentence: set(own) - STOP_TERMS - STOP_CHARACTERS for sentence, own in terms.items()}
    spread = Counter(term for own in telling.values() for term in own)
    best = max(telling, key=lambda each: sum(spread[term] - 1 for term in telling[each]) / (len(telling[each]) + 8))
    yield Finding("gist", best, best)


def _questions(said: list[str]) -> list[Finding]:
    asked = [
        Finding("question", question, sentence)
        for sentence in said
        for question in questions_answered(sentence)
        if is_asserted(sentence)
    ]
    return asked[:MOST_QUESTIONS]
