"""Telling names in Chinese, which has neither spaces nor capitals."""

import re

from remory.language.relations.english_words import kind_by_shape, tidy
from remory.language.relations.names import EntityKind
from remory.text.patterns import regex

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文張劉陳楊黃趙吳孫馬"
)
_FUNCTION_CHARACTERS = "的了是在我你您他她它们吗呢吧啊么什这那哪个和与及或也都就还把被给让不没很要想说从跟已又再"
LETTER = rf"(?:(?![{_FUNCTION_CHARACTERS}])[一-鿿]|(?<=[成京首])都|(?<=[协共])和)"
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


def kind_of_shape(name: str) -> EntityKind:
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
    """The words, if they could be a name."""
    name = words.strip()
    if name.isascii():
        return tidy(name) if _LATIN.fullmatch(name) else None
    if len(name) < 2 or name in _ORDINARY or _VAGUE.match(name) or not re.fullmatch(f"{PHRASE}+", name):
        return None
    return name
