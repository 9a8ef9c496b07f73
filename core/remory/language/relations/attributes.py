"""The attributes that the graph knows by name. Any other is kept under the words that the text used."""

from typing import NamedTuple

from remory.language.relations.names import EntityKind

ALIAS = "alias"
MEMBER_OF = "member_of"
OWNS = "owns"
MENTIONED_WITH = "mentioned_with"


class Attribute(NamedTuple):
    """What kinds of entity an attribute links, and whether a new value ends the last."""

    has_one_value: bool
    holder: EntityKind
    target: EntityKind | None
    """None where the value is no entity."""
    synonyms: str
    """Its other names, with bars between them."""
    asked_by: str = ""
    """Further words by which a question asks for it."""


ATTRIBUTES = {
    "team": Attribute(True, "person", "team", "squad|department|on_team|团队|部门", "组"),
    "employer": Attribute(True, "person", "organisation", "works_at|works_for|company|雇主|公司", "work|工作|上班"),
    "role": Attribute(True, "person", None, "job|title|job_title|position|occupation|职位|职业|岗位", "做什么"),
    "manager": Attribute(True, "person", "person", "boss|reports_to|supervisor|经理|上司|老板|主管|领导", "manage"),
    "home": Attribute(True, "person", "place", "lives_in|city|residence|住址|居住地", "live|住|城市"),
    "hometown": Attribute(True, "person", "place", "born_in|birthplace|老家|家乡", "born|出生"),
    "school": Attribute(True, "person", "organisation", "studies_at|university|学校", "study|读书|上学"),
    "partner": Attribute(
        True,
        "person",
        "person",
        "wife|husband|spouse|married_to|girlfriend|boyfriend|妻子|丈夫|老婆|老公|女朋友|男朋友",
    ),
    "location": Attribute(True, "other", "place", "located_in|based_in|headquarters|总部|位置", "where|哪"),
    "status": Attribute(True, "other", None, "state|状态", "进展"),
    "version": Attribute(True, "other", None, "版本"),
    "runs_on": Attribute(True, "project", "tool", "hosted_on|deployed_on", "host|deploy|部署|运行"),
    MEMBER_OF: Attribute(False, "other", "other", "belongs_to|joined|成员", "member|加入"),
    "part_of": Attribute(False, "other", "other", "属于"),
    "leads": Attribute(False, "person", "other", "runs|heads|manages", "charge|负责|领导|带"),
    "maintains": Attribute(False, "other", "project", "responsible_for|维护", "own|负责"),
    OWNS: Attribute(False, "other", "other", "拥有", "owner|charge|负责"),
    "founded": Attribute(False, "person", "other", "created|创办", "founder|创始"),
    "works_on": Attribute(False, "other", "project", "参与", "project|项目"),
    "works_with": Attribute(False, "person", "person", "colleague|coworker|teammate|同事"),
    "uses": Attribute(False, "other", "tool", "written_in|built_with|使用", "tool|database|language|用"),
    "depends_on": Attribute(False, "project", "other", "requires|依赖"),
    "sibling": Attribute(False, "person", "person", "sister|brother|姐姐|妹妹|哥哥|弟弟"),
    "parent": Attribute(False, "person", "person", "mother|father|mum|mom|dad|妈妈|爸爸|母亲|父亲"),
    "child": Attribute(False, "person", "person", "son|daughter|儿子|女儿"),
    "friend": Attribute(False, "person", "person", "best_friend|朋友|好友|好朋友"),
    ALIAS: Attribute(False, "other", "other", "name|nickname|also_known_as|aka|名字|昵称|外号|英文名"),
}

BELONGING = ("team", "employer", "home", "school", MEMBER_OF)
"""What "left X" may end."""
IN_CHARGE = (OWNS, "leads", "maintains")
"""What passes from one holder to the next. The reader calls them all `owns`."""
WITH_THE_JOB = ("team", "role", "manager")
"""What ends when an employer is left."""

_BY_SYNONYM = {word: name for name, each in ATTRIBUTES.items() for word in each.synonyms.split("|")}


def attribute_named(words: str) -> str:
    """Return the attribute that these words name: "works at" gives `employer`."""
    name = "_".join(words.casefold().split()).removeprefix("current_").removeprefix("new_")
    return name if name in ATTRIBUTES else _BY_SYNONYM.get(name, name)
