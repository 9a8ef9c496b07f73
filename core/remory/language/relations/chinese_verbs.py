"""What Chinese verbs say of their subjects. The named groups mean what they do in `english_verbs`."""

import re
from functools import cache

from remory.language.relations.chinese_words import JOB, LATIN, PHRASE, PROJECT, STATUS, TEAM
from remory.language.relations.findings import Change
from remory.text.patterns import regex

ANY = rf"{PHRASE}{{2,20}}?"
_END = r" ?(?=$|了|啦|担任|做|当|任职|工作|上班|生活|定居|居住|[和与、的])"
_AS = rf"(?:了? ?(?:担任|做|当|任)(?P<role>{JOB}))?"
_LATIN = rf" ?{LATIN}"
_MOVED = "(?:转|调|换|转岗|调动|轮岗)(?:到|去|入|至)了?"
_RULES: list[tuple[Change, str]] = [
    ("begins", rf"(?:从(?P<old_team>{TEAM}))?(?:{_MOVED}|加入了?|进入?了|去了)(?P<team>{TEAM}){_END}{_AS}"),
    ("begins", rf"(?:加入|参与|参加)了?(?P<works_on>{PROJECT}){_END}"),
    ("begins", rf"加入了?(?P<member_of>{ANY}(?:俱乐部|协会|委员会|乐队|社))$"),
    ("begins", rf"(?:加入|入职)了?(?P<employer>{ANY})的(?P<team>{TEAM}){_END}{_AS}"),
    ("begins", rf"(?:从(?P<old_employer>{ANY}))?(?:加入|入职|跳槽[到去至]|跳槽)了?(?P<employer>{ANY}){_END}{_AS}"),
    ("ends", rf"(?:离开|退出|调离)了?(?:(?P<team>{TEAM})|(?P<works_on>{PROJECT})|(?P<member_of>{ANY}))了?$"),
    ("ends", rf"从(?P<employer>{ANY})(?:离职|辞职|退休)"),
    ("ends", r"(?:离职|辞职|退休)了?$(?P<any_employer>)"),
    ("holds", rf"是(?P<leads>{TEAM}|{PROJECT})的?负责人$"),
    ("ends", rf"(?:从|毕业于)(?P<school>{ANY})(?:毕业|(?<=大学)$|(?<=学院)$)"),
    ("begins", rf"(?:从(?P<old_home>{ANY}))?(?:搬家?[到去回至来]|移居到?|定居在?)了?(?P<home>{ANY}){_END}"),
    ("holds", rf"(?:居?住在|生活在|家住在?|家在|住(?!院|宿|房|址))(?P<home>{ANY}){_END}"),
    ("holds", rf"在(?P<home>{ANY})(?:生活|居住|定居|住)过?了?$"),
    ("holds", rf"(?:在|属于|是)(?P<team>{TEAM})(?:的?(?:成员|一员)|工作|上班|了?$|(?:的|担任|做|当)(?P<role>{JOB})$)"),
    ("holds", rf"在(?P<employer>{ANY})(?:的(?P<team>{TEAM}))?(?:工作|上班|任职|任教|(?:担任|做|当)(?P<role>{JOB}))"),
    ("holds", rf"(?:就职|任职|供职)于?(?P<employer>{ANY}){_END}{_AS}"),
    ("holds", rf"(?:在(?=.+(?:读|上学))|就读于)(?P<school>{ANY}(?:大学|学院|中学|小学))"),
    ("holds", rf"(?:是|担任)(?:一[名位个])?(?:(?P<employer>{ANY})的)?(?:一[名位个])?(?P<role>{JOB})了?$"),
    ("begins", rf"(?:晋升|升职|提拔|升任|升|成|转岗|当上)[为成]?了?(?:一[名位])?(?P<role>{JOB})了?$"),
    ("holds", rf"(?:向(?=.+汇报)|汇报给)(?P<manager>{ANY})(?:汇报(?:工作)?)?了?$"),
    ("holds", rf"(?:来自|老家[在是]|出生[在于])(?P<hometown>{ANY}){_END}"),
    ("begins", rf"[和跟与](?P<partner>{ANY})结婚"),
    ("ends", rf"[和跟与](?P<partner>{ANY})(?:离婚|分手)"),
    ("holds", rf"[和跟与](?P<works_with>{ANY})是同事"),
    ("holds", rf"(?:负责|带领|领导|管理|接手了?)(?P<leads>{TEAM}|{PROJECT}|{_LATIN}){_END}"),
    ("holds", rf"(?:负责)?维护(?P<maintains>{PROJECT}|{_LATIN}){_END}"),
    ("holds", rf"(?:在做|从事)(?P<works_on>{PROJECT}){_END}"),
    ("holds", rf"由(?P<by_leads>{ANY})(?:负责|带领|管理)$|由(?P<by_maintains>{ANY})(?:负责)?(?:维护|开发)$"),
    ("begins", rf"(?:创办|创立)了(?P<founded>{ANY})$"),
    ("begins", rf"(?:从(?P<old_uses>{_LATIN}) ?)?(?:改用|换成|迁移到|切换到)了?(?P<uses>{_LATIN})"),
    ("holds", rf"(?:使用|采用|用|基于)了?(?:的是)?(?P<uses>{_LATIN})"),
    ("holds", rf"依赖于?(?P<depends_on>{PROJECT}|{_LATIN})"),
    ("holds", rf"(?:部署|运行|托管)[在到](?P<runs_on>{ANY})上?了?$"),
    ("holds", rf"(?:的?总部(?:设?在|位于)|位于)(?P<location>{ANY}){_END}"),
    ("begins", r"(?:升级|更新|回滚)[到至]了? ?(?P<version>v?\d+(?:\.\d+)*)"),
    ("holds", rf"(?:处于)?(?P<status>{STATUS})(?:了|状态|(?<=延期)[到至].*)?$"),
    ("holds", rf"(?:又叫|也叫|又名|又称|简称|人称|(?<=我)叫|小名叫?)做?(?P<alias>{ANY})$"),
]
VERB = regex(
    "[辞从转调换轮加进去参入跳离退毕搬移定居住生家在属是就任供担晋升提成当向汇来老出和跟与负带领管接维由创改迁切使采用基依部运托总位更回处又也简人叫小的"
    f"{''.join(word[0] for word in STATUS.split('|'))}]"
)
"""The characters with which a rule can start."""


@cache
def rules() -> list[tuple[Change, re.Pattern[str]]]:
    return [(change, regex(pattern)) for change, pattern in _RULES]
