"""Reading Chinese clauses: a subject, perhaps some adverbs, and a verb that the rules know."""

import re

from remory.language.relations.attributes import ALIAS, ATTRIBUTES, attribute_named
from remory.language.relations.english_words import clean_name, kind_by_shape
from remory.language.relations.findings import ANY_VALUE, Change
from remory.language.relations.names import OWNER, EntityKind
from remory.language.relations.sentence import Sentence
from remory.text.patterns import regex
from remory.text.terms import HAN

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文張劉陳楊黃趙吳孫馬"
)
_FUNCTION_CHARACTERS = "的了是在我你您他她它们吗呢吧啊么什这那哪个和与及或也都就还把被给让不没很要想说从跟已又再"
LETTER = rf"(?:(?![{_FUNCTION_CHARACTERS}])[{HAN}]|(?<=[成京首])都|(?<=[协共])和)"
LATIN = r"[A-Za-z][A-Za-z\d+#&_-]*+(?:\.[A-Za-z\d]+)*+(?: [A-Z][A-Za-z\d]*+)*+"
PHRASE = rf"(?:{LETTER}|[A-Za-z\d+#.&_ ·-])"
PERSON = (
    rf"(?:[小老阿]{LETTER}|(?:欧阳|司马|诸葛|上官|[{_SURNAMES}])(?:老师|经理|医生|教授|先生|女士|{LETTER}{{1,2}}?))"
)
TEAM = rf"{PHRASE}{{1,12}}?(?:团队|團隊|小组|部门|事业部|中心|组|(?<![总全内外])部)"
PROJECT = rf"(?:{PHRASE}{{1,16}}?(?:项目|服务|系统|平台|应用|模块|网站|网关|集群)|项目 ?{LATIN})"
JOB = (
    rf"{PHRASE}{{0,8}}?(?:工程师|设计师|架构师|分析师|经理|总监|主管|负责人|老师|教师|教授|医生|护士|律师|会计师?|程序员|研究员"
    r"|顾问|实习生|学生|厨师|记者|编辑|总裁|组长|专员|司机|飞行员|科学家|C[ETFO]O)"
)
KIN = "经理|上司|老板|主管|领导|导师|同事|好朋友|朋友|女朋友|男朋友|妻子|丈夫|老婆|老公"
KIN += "|姐姐|妹妹|哥哥|弟弟|妈妈|爸爸|母亲|父亲|儿子|女儿"
STATUS = "暂停|上线|完成|取消|延期|下线|搁置|进行中|开发中|测试中|废弃|归档"

_WORDS = """
公司 大家 有人 别人 自己 今天 明天 现在 目前 项目 团队 系统 服务 文件 代码 数据 配置 会议 东西 问题 任务 方法
方案 方式 方向 方便 程序 周末 周报 周会 高兴 高级 高度 马上 金额 文档 文章 文本 常用 常常 向量 白天 白色 黄色
何时 许多 余额 石头 段落 付款 严重 万一 小心 小时 小组 小说 小孩 老板 老师 老家 老婆 老公 老是 阿姨 家里 家
学校 医院 外面 楼上 楼下 附近 酒店 宿舍 一起 里面 后台 本地 线上 同事 朋友 孩子 客户 新家 房间 办公室 会议室
会场 现场 然后 但是 因为 所以 可以 需要 应该 建议 主要 直接 默认 禁止 推荐 必须 如何 任何 于是 曾经 周一 周二
周三 周四 周五 周六 周日 正常 努力 认真 市区 郊区 乡下 国外 国内 新公司 群聊 购物车 接口 脚本 测试 统一 尽量
优先 避免 讨论 对话
"""
_ORDINARY = frozenset(_WORDS.split())
_PERSON, _TEAM, _PROJECT, _LATIN = map(re.compile, (PERSON, TEAM, PROJECT, LATIN))
_ORGANISATION = regex(
    r"..(?:公司|集团|科技|银行|大学|学院|医院|研究院|研究所|中学|小学)$|^(?:阿里|腾讯|百度|华为|字节|美团|京东|小米)"
)
_VAGUE = regex(r"^(?:一[家个名位些下台]|[该此某每各本新]|其|整|所有|另)(?!加坡|疆|浪|西兰|东方)")


ANY = rf"{PHRASE}{{2,20}}?"
_END = r" ?(?=$|了|啦|担任|做|当|任职|工作|上班|生活|定居|居住|[和与、的])"
_AS = rf"(?:了? ?(?:担任|做|当|任)(?P<role>{JOB}))?"
_SPACED_LATIN = rf" ?{LATIN}"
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
    ("holds", rf"(?:负责|带领|领导|管理|接手了?)(?P<leads>{TEAM}|{PROJECT}|{_SPACED_LATIN}){_END}"),
    ("holds", rf"(?:负责)?维护(?P<maintains>{PROJECT}|{_SPACED_LATIN}){_END}"),
    ("holds", rf"(?:在做|从事)(?P<works_on>{PROJECT}){_END}"),
    ("holds", rf"由(?P<by_leads>{ANY})(?:负责|带领|管理)$|由(?P<by_maintains>{ANY})(?:负责)?(?:维护|开发)$"),
    ("begins", rf"(?:创办|创立)了(?P<founded>{ANY})$"),
    ("begins", rf"(?:从(?P<old_uses>{_SPACED_LATIN}) ?)?(?:改用|换成|迁移到|切换到)了?(?P<uses>{_SPACED_LATIN})"),
    ("holds", rf"(?:使用|采用|用|基于)了?(?:的是)?(?P<uses>{_SPACED_LATIN})"),
    ("holds", rf"依赖于?(?P<depends_on>{PROJECT}|{_SPACED_LATIN})"),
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


_PATTERNS = [(change, regex(pattern)) for change, pattern in _RULES]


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


_CITIES = frozenset(
    re.findall("..", "北京上海广州深圳杭州南京成都武汉西安重庆天津苏州长沙厦门青岛香港台北东京纽约伦敦合肥郑州")
)


def read_chinese(sentence: Sentence) -> None:
    """Add the claims of a Chinese sentence to its findings."""
    if not _UNREAL.search(sentence.text):
        sentence.text = _ASIDE.sub(lambda match: _alias(sentence, match), sentence.text)
        taken = [_read_attribute(sentence, clause.strip()) for clause in _CLAUSE.findall(sentence.text)]
        if not all(taken):
            sentence.extract_dates()
            subject, previous, start = None, 0, 0
            for clause in _CLAUSE.finditer(sentence.text):
                # A role that follows a new job began with it.
                since = previous if clause[0].startswith(("担任", "任", "做")) else start
                subject = _read_clause(sentence, clause[0].strip(), subject, range(since, clause.end() + 1))
                previous = start
                start = clause.end() + 1


def kind_by_chinese_shape(name: str) -> EntityKind:
    """Guess an entity's kind from its name alone."""
    if name.isascii():
        return kind_by_shape(name)
    if _ORGANISATION.search(name):
        return "organisation"
    if _TEAM.fullmatch(name):
        return "team"
    if _PROJECT.fullmatch(name):
        return "project"
    return "person" if _PERSON.fullmatch(name) and name[:2] not in _ORDINARY else "other"


def as_name(words: str) -> str | None:
    """Return the words if they could be a name, or else None."""
    name = words.strip()
    if name.isascii():
        return clean_name(name) if _LATIN.fullmatch(name) else None
    if len(name) < 2 or name in _ORDINARY or _VAGUE.match(name) or not re.fullmatch(f"{PHRASE}+", name):
        return None
    return name


def _alias(sentence: Sentence, match: re.Match[str]) -> str:
    name, cue, other = match.groups()
    is_nickname = other[0] in "小老阿" or (other.istitle() and other.isascii() and not name.isascii())
    if (cue or is_nickname) and as_name(name) and as_name(other):
        sentence.claim(name, ALIAS, other)
    return name


def _holder(sentence: Sentence, words: str) -> str | None:
    """Resolve a subject's words to a name, following pronouns."""
    if words in ("我", "我们", "本人") or (words == "用户" and not sentence.is_chat):
        return OWNER
    if words in ("他", "她", "它"):
        return sentence.antecedents.thing if words == "它" else sentence.antecedents.person
    return as_name(words.removeprefix("我们的").removeprefix("我们"))


def _read_attribute(sentence: Sentence, clause: str) -> bool:
    """Read a clause such as 我的经理是王伟, and return whether it was one."""
    if (match := _KIN_LAST.match(clause)) and (holder := _holder(sentence, match["whose"])):
        if (holder == OWNER or holder.isascii() or kind_by_chinese_shape(holder) == "person") and as_name(
            match["name"]
        ):
            sentence.findings.claim(
                holder, attribute_named(match["kin"]), match["name"], sentence.quote, to_entity=True
            )
            return True
        return False
    if not (match := _ATTRIBUTE.match(clause)) or not (holder := _holder(sentence, match["whose"].strip())):
        return False
    attribute, value = attribute_named(match["attribute"]), match["value"].strip()
    known, kind = ATTRIBUTES.get(attribute), kind_by_chinese_shape(holder)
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
    """Read one clause, and return its subject, which the next clause may leave out."""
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
        for change, pattern in _PATTERNS:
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
            if sum(_add_claim(sentence, subject, *each, change, clause, is_past) for each in values):
                if kin and (holder := _holder(sentence, kin["whose"])):
                    sentence.findings.claim(
                        holder, attribute_named(kin["kin"]), subject, sentence.quote, to_entity=True
                    )
                return subject
    return earlier if first == len(text) else None


def _values(match: re.Match[str]) -> list[tuple[str, str]]:
    values = [(group, value.strip() or ANY_VALUE) for group, value in match.groupdict().items() if value is not None]
    end = match.end()
    while values[-1][0] in ("uses", "depends_on") and (more := _MORE_OF_A_LIST.match(match.string, end)):
        values.append((values[-1][0], more[1]))
        end = more.end()
    return [(group.removeprefix("any_"), value) for group, value in values]


def _add_claim(
    sentence: Sentence, subject: str, attribute: str, value: str, change: Change, clause: range, is_past: bool
) -> bool:
    if attribute.startswith("old_"):
        attribute, change = attribute[4:], "ends"
    elif attribute.startswith("by_"):
        if not (agent := _holder(sentence, value)):
            return False
        subject, attribute, value = agent, attribute[3:], subject
    known, kind = ATTRIBUTES[attribute], "person" if subject == OWNER else kind_by_chinese_shape(subject)
    if (known.target and value != ANY_VALUE and not as_name(value)) or (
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
    elif attribute == "employer" and kind_by_chinese_shape(value) in ("team", "project"):
        attribute = "team" if kind_by_chinese_shape(value) == "team" else "works_on"
    elif attribute == "employer" and value in _CITIES:
        attribute = "location"
    sentence.findings.name(subject, kind)
    if known.target == "other":
        sentence.findings.name(value, kind_by_chinese_shape(value))
    if subject != OWNER and kind in ("person", "other"):
        sentence.antecedents.person = subject
    if subject != OWNER and kind != "person":
        sentence.antecedents.thing = subject
    sentence.claim(subject, attribute, value, change, clause, is_past=is_past)
    return True
