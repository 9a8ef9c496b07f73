"""The topics that extraction files memories under, and the words that point to each."""

from collections import Counter

from remory.text.patterns import regex
from remory.text.terms import phrase_of

_WORDS = {
    "code": "function refactor compiler typescript javascript python rust golang java lint indentation variable api "
    "library framework react django bug codebase tabs pnpm npm 代码 函数 重构 编译 缩进 变量 接口 框架 注释",
    "testing": "test pytest jest vitest coverage mock flaky fixture 测试 覆盖率 用例",
    "version control": "git commit rebase github gitlab squash worktree 提交 分支 仓库",
    "infrastructure": "deploy deployment server docker kubernetes nginx aws terraform staging production dns ci "
    "cluster rollback hosting 部署 服务器 集群 上线 运维 容器 生产环境",
    "data": "database postgres postgresql mysql sqlite redis mongodb sql schema migration 数据库 索引 缓存",
    "security": "password authentication oauth encryption vulnerability firewall certificate 密码 加密 漏洞 认证 证书",
    "tools": "editor vim neovim emacs vscode terminal zsh laptop keyboard macbook ubuntu 编辑器 终端 电脑 键盘",
    "work": "job manager colleague meeting deadline salary office team employer career client standup promotion "
    "工作 同事 会议 上班 公司 团队 老板 工资 经理 客户",
    "family": "wife husband daughter son mother father mum mom dad sister brother parents wedding kids girlfriend "
    "boyfriend 妻子 老婆 丈夫 老公 女儿 儿子 妈妈 爸爸 父母 姐姐 妹妹 哥哥 弟弟 孩子",
    "health": "doctor allergy allergic medication dentist hospital therapy asthma diabetes migraine surgery "
    "医生 过敏 医院 吃药 体检 手术 血压",
    "food": "eat cook recipe restaurant coffee tea vegetarian vegan breakfast lunch dinner spicy wine bake "
    "咖啡 餐厅 做饭 素食 早餐 晚饭 火锅 吃辣 喝茶",
    "travel": "flight hotel trip passport visa airport vacation holiday airline 航班 酒店 旅行 旅游 出差 签证 机票",
    "home": "apartment rent landlord mortgage garden kitchen furniture neighbour 房租 房东 公寓 搬家 住在 装修",
    "money": "budget bank tax invoice loan savings invest insurance pension 预算 银行 发票 贷款 投资 保险 理财",
    "learning": "university exam thesis lecture homework tutorial degree 大学 考试 论文 课程 学习",
    "leisure": "movie film music guitar piano novel hiking marathon football tennis yoga chess concert "
    "电影 音乐 吉他 钢琴 小说 爬山 跑步 足球 篮球",
    "pets": "dog puppy kitten cat vet 宠物 猫 狗",
}
TOPICS = tuple(_WORDS)

_BY_STEM = {phrase_of(word)[0]: topic for topic, words in _WORDS.items() for word in words.split() if word.isascii()}
_BY_CHINESE = {word: topic for topic, words in _WORDS.items() for word in words.split() if not word.isascii()}
_CHINESE = regex("|".join(sorted(_BY_CHINESE, key=len, reverse=True)))


def topics_in(sentence: str, terms: list[str]) -> Counter[str]:
    """Count for each topic the different words of a sentence that point to it."""
    found = Counter(_BY_STEM[term] for term in dict.fromkeys(terms) if term in _BY_STEM)
    found.update(_BY_CHINESE[word] for word in dict.fromkeys(_CHINESE.findall(sentence)))
    return found
