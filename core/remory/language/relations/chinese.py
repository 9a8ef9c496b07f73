"""Reading Chinese clauses: a subject, perhaps some adverbs, and a verb that the rules know."""

import re

from remory.language.relations.attributes import ALIAS, ATTRIBUTES, attribute_named
from remory.language.relations.chinese_verbs import ANY, VERB, rules
from remory.language.relations.chinese_words import KIN, LATIN, PERSON, PHRASE, as_name, kind_of_shape
from remory.language.relations.findings import WHICHEVER, Change
from remory.language.relations.names import OWNER
from remory.language.relations.sentence import Sentence
from remory.text.patterns import regex

_ADVERBS = (
    "现在|目前|如今|已经|已|刚刚|刚|最近|正式|后来|随后|之后|然后|接着|一直|长期|常年|仍然|还|也|又(?![叫名称])|就|正在|主要|同时|不再|不|没有|没"
    "|以前|之前|曾经|曾(?=[在任是])|原来|过去|被|都|并且|并|但是|但|而且| "
)
_FILLER = regex(rf"(?:{_ADVERBS})*+")
_CLAUSE = regex(r"[^，,；;：:]+")
_UNREAL = regex("如果|假如|假设|要是|可能|也许|或许|打算|计划|准备|希望|考虑|是否|是不是|比如|例如|梦见|翻译|[吗呢]$")
_OVER = regex("以前|之前|曾|原来|过去")
_NOT_YET = regex("[想要会将]|应该|可以|需要|建议|必须")
_MORE_OF_A_LIST = regex(rf" ?(?:[和与、]|以?及) ?({LATIN})")
_PAIR = regex(rf"(我|{PERSON}|{LATIN}) ?[和与、] ?(我|{PERSON}|{LATIN}) ?都")
_LONGEST_SUBJECT = 24
_ASIDE = regex(rf"({PERSON}|{LATIN}) ?[（(](又叫|又名|也叫|昵称|英文名|简称)? ?({PHRASE}{{2,20}})[）)]")
_KIN_FIRST = regex(rf"^(?P<whose>我|{PERSON})的?(?P<kin>{KIN})(?P<name>{PERSON}|{LATIN})")
_KIN_LAST = regex(rf"^(?P<name>{ANY})是(?P<whose>[我他她]|{ANY})的?(?P<kin>{KIN})$")
_ATTRIBUTE = regex(
    rf"^(?P<whose>[我他她它]|用户|{ANY})(?:的|(?=版本|状态|最喜欢|{KIN}))(?P<attribute>(?:最喜欢的)?{PHRASE}{{1,8}}?)"
    rf"(?P<adverbs>(?:{_ADVERBS})*)(?P<verb>是|为|叫|(?:改|换|变)[成为到]了?) ?(?P<value>.{{1,40}}?)了?$"
)
_LASTING_IN_CHAT = {"uses", "runs_on", "version", "depends_on", "status"}
_SURE_OF_A_PERSON = {"team", "employer", "home", "school", "manager", "partner", "member_of", ALIAS}


def read_chinese(sentence: Sentence) -> None:
    if not _UNREAL.search(sentence.text):
        sentence.text = _ASIDE.sub(lambda match: _alias(sentence, match), sentence.text)
        taken = [_read_attribute(sentence, clause.strip()) for clause in _CLAUSE.findall(sentence.text)]
        if not all(taken):
            sentence.set_dates_aside()
            subject, previous, start = None, 0, 0
            for clause in _CLAUSE.finditer(sentence.text):
                # A role that follows a new job began with it.
                since = previous if clause[0].startswith(("担任", "任", "做")) else start
                subject = _read_clause(sentence, clause[0].strip(), subject, range(since, clause.end() + 1))
                previous = start
                start = clause.end() + 1


def _alias(sentence: Sentence, match: re.Match[str]) -> str:
    name, cue, other = match.groups()
    is_nickname = other[0] in "小老阿" or (other.istitle() and other.isascii() and not name.isascii())
    if (cue or is_nickname) and as_name(name) and as_name(other):
        sentence.claim(name, ALIAS, other)
    return name


def _holder(sentence: Sentence, words: str) -> str | None:
    if words in ("我", "我们", "本人") or (words == "用户" and not sentence.is_chat):
        return OWNER
    if words in ("他", "她", "它"):
        return sentence.thread.thing if words == "它" else sentence.thread.person
    return as_name(words.removeprefix("我们的").removeprefix("我们"))


def _read_attribute(sentence: Sentence, clause: str) -> bool:
    if (match := _KIN_LAST.match(clause)) and (holder := _holder(sentence, match["whose"])):
        if (holder == OWNER or holder.isascii() or kind_of_shape(holder) == "person") and as_name(match["name"]):
            sentence.findings.claim(
                holder, attribute_named(match["kin"]), match["name"], sentence.quote, to_entity=True
            )
            return True
        return False
    if not (match := _ATTRIBUTE.match(clause)) or not (holder := _holder(sentence, match["whose"].strip())):
        return False
    attribute, value = attribute_named(match["attribute"]), match["value"].strip()
    known, kind = ATTRIBUTES.get(attribute), kind_of_shape(holder)
    if _KIN_FIRST.fullmatch(clause, 0, match.end("attribute")):  # the clause is about that friend or sister
        return False
    if kind == "other" and not holder.isascii() and not (known and known.target):
        return False
    if known and known.target and not as_name(value):
        return False
    if sentence.is_chat and not (known and known.target) and not attribute.startswith(("最喜欢", "生日")):
        return False
    change: Change = "holds" if len(match["verb"]) == 1 else "begins"
    if re.search("不|以前|之前|曾|原来|过去", match["adverbs"]):
        change = "ends"
    sentence.findings.name(holder, kind)
    if attribute == "负责人" and as_name(value):
        sentence.claim(value, "leads", holder, change)
    else:
        sentence.claim(holder, attribute, value, change)
    return True


def _read_clause(sentence: Sentence, text: str, earlier: str | None, clause: range) -> str | None:
    """Gives the subject, which the next clause may leave out."""
    if pair := _PAIR.match(text):
        for one in pair.groups():
            _read_clause(sentence, one + text[pair.end() :], None, clause)
        return None
    lead = _FILLER.match(text)
    first = lead.end() if lead else 0
    for verb in VERB.finditer(text, first, first + _LONGEST_SUBJECT):
        before = re.fullmatch(rf"([我他她它]?|.{{2,}}?)((?:{_ADVERBS})*)", text[first : verb.start()])
        splits_a_word = text[: verb.end()].endswith(("现在", "正在", "原来", "后来", "过去"))
        if not before or splits_a_word or _NOT_YET.fullmatch(before[1][-1:]) or _NOT_YET.fullmatch(before[1][-2:]):
            continue
        words, adverbs = before[1], text[:first] + before[2]
        kin = _KIN_FIRST.fullmatch(words)
        subject = kin["name"] if kin else _holder(sentence, words) if words else earlier
        if not subject:
            continue
        for change, pattern in rules():
            if not (match := pattern.match(text, verb.start())):
                continue
            if "没" in adverbs or ("不" in adverbs and change != "holds"):
                return subject
            is_past = change == "holds" and "不" not in adverbs and bool(_OVER.search(adverbs) or text[-1] == "过")
            if "不" in adverbs:
                change = "ends"
            elif change != "ends" and "同时" in adverbs:
                change = "adds"
            values = _values(match)
            if sum(_note(sentence, subject, *each, change, clause, is_past) for each in values):
                if kin and (holder := _holder(sentence, kin["whose"])):
                    sentence.findings.claim(
                        holder, attribute_named(kin["kin"]), subject, sentence.quote, to_entity=True
                    )
                return subject
    return earlier if first == len(text) else None


def _values(match: re.Match[str]) -> list[tuple[str, str]]:
    values = [(group, value.strip() or WHICHEVER) for group, value in match.groupdict().items() if value is not None]
    end = match.end()
    while values[-1][0] in ("uses", "depends_on") and (more := _MORE_OF_A_LIST.match(match.string, end)):
        values.append((values[-1][0], more[1]))
        end = more.end()
    return [(group.removeprefix("any_"), value) for group, value in values]


def _note(
    sentence: Sentence, subject: str, attribute: str, value: str, change: Change, clause: range, is_past: bool
) -> bool:
    if attribute.startswith("old_"):
        attribute, change = attribute[4:], "ends"
    elif attribute.startswith("by_"):
        if not (agent := _holder(sentence, value)):
            return False
        subject, attribute, value = agent, attribute[3:], subject
    known, kind = ATTRIBUTES[attribute], "person" if subject == OWNER else kind_of_shape(subject)
    if (known.target and value != WHICHEVER and not as_name(value)) or (
        sentence.is_chat and attribute in _LASTING_IN_CHAT
    ):
        return False
    # A foreign name has no surname to know it by.
    if kind == "other" and not subject.isascii() and not (attribute in _SURE_OF_A_PERSON and len(subject) <= 4):
        return False
    needs_a_person = known.holder == "person" and attribute != "leads"
    if attribute in ("status", "version", "runs_on") and kind == "person":
        return False
    if attribute == "home" and kind in ("organisation", "team"):
        attribute = "location"
    elif needs_a_person and kind not in ("person", "other"):
        return False
    elif attribute == "employer" and kind_of_shape(value) in ("team", "project"):
        attribute = "team" if kind_of_shape(value) == "team" else "works_on"
    elif attribute == "employer" and value in _CITIES:
        attribute = "location"
    sentence.findings.name(subject, kind)
    if known.target == "other":
        sentence.findings.name(value, kind_of_shape(value))
    if subject != OWNER and kind in ("person", "other"):
        sentence.thread.person = subject
    if subject != OWNER and kind != "person":
        sentence.thread.thing = subject
    sentence.claim(subject, attribute, value, change, clause, is_past=is_past)
    return True


_CITIES = frozenset(
    re.findall("..", "北京上海广州深圳杭州南京成都武汉西安重庆天津苏州长沙厦门青岛香港台北东京纽约伦敦合肥郑州")
)
