"""How much each concept says, and how many values it takes."""

LIGHT_VERBS = "be have use start run do go take get keep hold put come follow stay serve handle provide last"
"""They say little that the rest of the statement does not."""

LIGHT_WORDS = """
project repo app code system company day time number status name thing place tool task feature version food age size
level period duration length total 地点 amount 经过 计划 cup url team value type kind way person one environment folder
mode member option method current person people own regular usual standard library brand model city exact whole entire
base
"""
"""A statement means the same with or without them."""

ONE_VALUE_VERBS = """
live work host deploy keep drive study cost earn weigh born graduate founded bank park commute listen belong point lead
married dating indent format target stay sit wake sleep bill pay rent
"""
DIRECT_VALUE_VERBS = "drive study lead dating rent"
"""Of those, the ones whose value is their object. The rest take it after a preposition."""

MANY_VALUE_VERBS = """
like support speak eat drink learn visit want play read watch know fear allergy include accept allow buy review teach
wear grow cook offer sell intolerant can maybe help depend expose import export try talk subscribe available give show
practise volunteer
"""
ONCE_VERBS = "born graduate founded"
"""Said in the past, they still have one answer."""

ATTITUDES = "like want fear know maybe prefer learn visit buy"
"""They outlast the thing: one can sell a car and still like it."""

ONE_VALUE_ATTRIBUTES = """
manager wife husband girlfriend boyfriend partner doctor dentist landlord database editor packager os browser version
port email number birthday deadline limit minimum budget age height size lead work ceo cto cfo president chair director
contact provider carrier endpoint licence currency capital plan main primary current type framework language shell
accountant therapist mentor adviser advisor coach teacher vet supplier vendor bank car phone laptop assignee live oncall
trainer tutor solicitor lawyer physio hairdresser cleaner nanny best key insurer gym school university company host
captain reviewer engine 联系人 供应商 导师 班主任 教练 室友 总监 组长
"""
"""Each has one value, though a sentence may also describe it: "my manager is Sam", "my manager is kind"."""

LABELS = """
favourite default name origin password address colour timezone status level region title role username nickname surname
url domain path venue location headquarters mode font format encoding strategy codename goal target priority policy
hostname handle id pin prefix convention slogan motto major topic 专业 用户名 昵称 域名 路径 职位 岗位 头衔 地点 总部
血型 车牌 型号 代号 目标 优先级 许可证 编码 字体 策略 位置
"""
"""Attributes with one value, where whatever follows "is" is that value."""

PEOPLE = """
mother father wife husband girlfriend boyfriend partner child son daughter sister brother friend colleague manager
doctor dentist landlord aunt uncle cousin niece nephew grandmother grandfather grandma grandpa parent neighbour neighbor
妹妹 弟弟 爷爷 奶奶 外公 外婆 叔叔 阿姨 舅舅 父母 邻居 表哥 表姐 表弟 表妹
"""

SURNAMES = (
    "小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩"
    "冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁沈姚卢姜崔钟谭陆范汪廖"
)
"""What a Chinese name commonly starts with."""
