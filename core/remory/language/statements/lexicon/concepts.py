"""Verbs and nouns, with their synonyms. Forms are matched by their stems."""

VERBS = """
use: use, utilise, utilize, rely on, listen on, 监听 用 使用 采用 选用
use ~basis: powered by, backed by, built with, built on, built in, written in, coded in, implemented in, developed in,
  run on, based on, 基于 运行在 跑在
return: respond with, 返回
have: own, possess, 持有
live: live, reside, based in, resident, settle, 住 居住 定居 家住 家在 生活
work: work, job, occupation, profession, 职业, employed, employer, employee, 工作 上班 任职 就职 办公 供职
like: like, love, enjoy, fond of, fan of, big fan of, adore, keen on, 喜欢 爱 喜爱 热爱 爱好
~not like: hate, dislike, detest, loathe, can not stand, cannot stand, 讨厌 厌恶 受不了
prefer: prefer, preference, favour, favor, would rather, 偏好 更喜欢 偏爱 倾向 倾向于 首选
~not use: avoid, 避免
allow: allow, permit, 允许
~not allow: forbid, forbidden, prohibit, ban, disallow, 禁止 严禁
must: require, need, mandatory, compulsory, necessary, obligatory, 需要 要求 必需 必填 强制
~not must: optional, unnecessary, 可选 选填 不必 无需
enable: enable, activate, 开启 启用 打开 开着
~not enable: disable, deactivate, inactive, 关闭 禁用 关掉 关了
support: support, compatible with, 支持 兼容
~not support: unsupported, incompatible with
accept: accept, 接受
~not accept: reject, refuse, decline, 拒绝
talk: talk to, communicate, connect to, integrate with, 调用 对接
subscribe: subscribe, subscription, subscriber, 订阅
include: include, contain, 包含 包括
~not include: exclude, 排除
keep: keep, retain, retention, store, save, 保留 保存 存放 存储 存 放 储存
host: host, serve from, 托管
deploy: deploy, deployment, 部署
release: release, launch, ship, go live, publish, 发布 上线 发版
run: run, execute, perform, 运行 执行 跑
be: take place, happen, occur, fall on, 安排 定 定在 设 设置 设定 担任 配置为 举行 召开 坐落
start: start, begin, kick off, 开始
end: end, expire, expiry, expiration, run out, 结束 到期 过期
cost: cost, price, fee, charge, 价格 售价 费用 花费 价钱 收费
earn: earn, salary, wage, income, 工资 薪水 月薪 收入 薪资
weigh: weigh, weight, 体重 重量
lead: lead, head, ownership, in charge of, responsible for, manage, owner, maintain, maintainer, 负责 负责人 带领 管理
  维护 牵头
drive: drive, 驾驶 开车
study: study, major in, student, attend, 就读 上学 读书 主修
learn: learn, 学 学习
speak: speak, 说 讲
eat: eat, 吃
drink: drink, 喝
smoke: smoke, smoker, cigarette, 抽烟 吸烟 烟
wake: wake, wake up, get up, 起床
sleep: sleep, go to bed, bedtime, 睡 睡觉 入睡
commute: commute, get to work, go to work, 通勤
born: born, birth, birthplace, 出生 生于
graduate: graduate, graduation, 毕业
founded: founder, establish, 成立 创立
buy: buy, purchase, 买 购买
want: want, wish, hope, would like, plan to, intend, 想 想要 希望 打算
visit: visit, go to see, 看望 探望 参观 旅游 旅行
go: go, 去
do: make, carry out, 做 开 搞 写 编写
take: take, 坐 乘 乘坐 服用
play: play, player, 玩 打 弹 弹奏 演奏 踢
read: read, 读 阅读
watch: watch, 看
listen: listen, 听
review: review, 评审 审查 审核
test: test, 测试
backup: backup, back up, 备份
fear: fear, afraid, scared, frightened, terrified, 怕 害怕
reply: reply, respond, answer, response, 回复 回答
send: send, 发送
exercise: exercise, work out, workout, 锻炼 健身 运动
swim: swim, 游泳
jog: jog, 跑步
cycle: cycle, bike, bicycle, 骑车 骑自行车 自行车 骑
walk: walk, on foot, 走路 步行 散步
know: know, 知道 认识 懂
pay: pay, 付 付款
park: park, 停车
teach: teach, 教
wear: wear, 穿 戴
rent: rent, 租 房租 租金
merge: merge, 合并
commit: commit, 提交
push: push, 推送
indent: indent, indentation, 缩进
format: format, formatter, 格式化 格式
meet: meet, meeting, 会议 开会
allergy: allergy, allergic, 过敏
timeout: timeout, time out, 超时
"""

OTHER_VERBS = """
add apply arrive ask bank belong bill book bring build cache call check clean collect come compile connect cook cover
create delete depend design draw email encrypt expose export feed find finish fix fly follow get give grow handle help
hold import install last leave lint list log look offer open order paint pick point practise practice prepare print
process provide put reach receive record refresh remove report restart retry return ride rotate see sell serve share
shop show sign sing spend stay stop sync talk target tell think track train travel try update upload validate volunteer
wait want water win write
"""

NOUNS = """
favourite: favourite, favorite, preferred, of choice, 最喜欢 最爱 最喜爱
manager: boss, supervisor, line manager, 上司 老板 经理 主管 领导 上级 直属领导
mother: mother, mum, mom, 妈妈 母亲 妈 老妈
father: father, dad, 爸爸 父亲 爸 老爸
wife: wife, 妻子 老婆 太太 爱人
husband: husband, 丈夫 老公
girlfriend: girlfriend, 女朋友 女友
boyfriend: boyfriend, 男朋友 男友
child: child, kid, 孩子 小孩
son: son, 儿子
daughter: daughter, 女儿
sister: sister, 姐姐 姐
brother: brother, 哥哥 哥
friend: friend, 朋友
colleague: colleague, coworker, co worker, 同事
doctor: doctor, gp, physician, 医生 大夫
dentist: dentist, dental, 牙医
landlord: landlord, landlady, 房东
name: name, 名字 名称 姓名
origin: hometown, home town, 老家 家乡 故乡 籍贯
home: home, house, 家 家里 居家
flat: flat, apartment, studio flat, 公寓
office: office, 办公室
licence: licence, license, licensed under
company: company, firm, 公司
team: team, squad, 团队 组 小组
department: department, 部门
project: project, 项目
repo: repo, repository, codebase, code base, 仓库 代码库
app: app, application, 应用
code: code, 代码
service: service, 服务
server: server, 服务器
system: system, 系统
task: task, 任务
feature: feature, 功能
docs: docs, documentation, doc, 文档
config: config, configuration, 配置
pr: pr, prs, pull request, merge request
production: prod, 生产 生产环境 线上 线上环境 正式环境
staging: staging, 预发 预发布 预发环境
development: development, dev, 开发环境 开发
environment: environment, env, 环境
frontend: frontend, front end, 前端
backend: backend, back end, 后端
database: database, db, 数据库
editor: editor, ide, text editor, 编辑器
language: language, 语言
framework: framework, 框架
packager: package manager, package management, 包管理器 包管理 包管理工具
dependency: dependency, 依赖
os: os, operating system, 操作系统
browser: browser, 浏览器
cache: cache, 缓存
log: log, 日志
branch: branch, 分支
default: default, 默认
version: version, 版本 版本号
port: port, 端口 端口号
folder: folder, directory, dir, 目录 文件夹
password: password, passcode, 密码
address: address, 地址 住址
email: email, e mail, 邮箱 邮件
mobile: mobile
phone number: mobile number
phone: phone, cell phone, mobile phone, telephone, cellphone, 手机 电话
phone number: 手机号 电话号
number: number, 号码
wifi: wifi, wi fi, 无线网
laptop: laptop, notebook, 笔记本 笔记本电脑
computer: computer, 电脑
car: car, vehicle, 车 汽车
pet: pet, 宠物
colour: colour, color, 颜色
tv: tv, television, telly, 电视
oncall: on call, 值班
grandmother: grandmother, grandma, granny, gran, nan
grandfather: grandfather, grandpa, grandad
parent: parent, 父母 爸妈
neighbour: neighbour, neighbor, 邻居
sofa: sofa, couch, 沙发
fridge: fridge, refrigerator, 冰箱
football: football, soccer, 足球
shop: shop, supermarket, 商店 超市
photo: photo, picture, image, 照片 图片
error: error, exception, 错误 报错
bug: bug, defect, 缺陷
ticket: ticket, issue, 工单
auth: auth, authentication, 认证 鉴权
login: login, log in, sign in, 登录
kubernetes: kubernetes, k8s
ci: ci, continuous integration, 持续集成
newer: newer, or later, or newer, or higher, or above, 以上
scifi: science fiction, sci fi, 科幻
hiking: hike, 爬山 登山 徒步
medicine: medicine, medication, 药
appointment: appointment, 预约
desk: desk, 工位 座位
flight: flight, 航班
api: api, 接口
key: key, 钥匙 密钥
film: film, movie, 电影
holiday: holiday, vacation, 假期 休假
birthday: birthday, 生日
deadline: deadline, due, due date, 截止 截止日期 截止时间 最后期限
limit: limit, maximum, max, cap, capped, 上限 最多 最大 限制 限额
minimum: minimum, min, at least, 最少 至少 最低 下限
budget: budget, 预算
age: age, aged, 年龄
height: height, tall, 身高
standup: standup, stand up, 站会
weekly meet: 周会
annual meet: 年会
meet: 例会
day: day, date, 日期 日子
time: time, 时间 次
timezone: timezone, time zone, 时区
status: status, 状态
level: level, 级别
size: size, 大小 尺码
region: region, 区域
floor: floor, storey, 楼 层
room: room, 房间 会议室
customer: customer, 客户
users: users, 用户
short: short, brief, concise, terse, succinct, 简短 简洁 简明
long: long, detailed, verbose, lengthy, thorough, 详细 详尽
big: big, large, huge
small: small, little, tiny
fast: fast, quick, rapid
spicy: spicy, 辣
food: food, dish, cuisine, meal, 食物 菜 东西
coriander: coriander, cilantro, 香菜
coffee: coffee, 咖啡
tea: tea, 茶
meat: meat, 肉
alcohol: alcohol, booze, 酒
sugar: sugar, 糖
milk: milk, 牛奶
intolerant: intolerant, intolerance, 不耐受
gym: gym, 健身房
bank: bank, 银行
school: school, 学校
university: university, uni, college, 大学
member: member, membership, 会员 成员
mode: mode, theme, 模式 主题
"""

CHINESE_WORDS = """
上海 中国 中文 中心 中学 中介 中餐 不错 无线 无锡 未来 别墅 级别 区别 在线 存在 为止 行为 成都 首都 社会 机会 会计 聚会
晚会 开源 开关 开心 费率 信用卡 作用 重要 摘要 要点 能力 性能 智能 可能性 过程 过年 对象 对接 面对 地点 地方 地图 地区
本地 土地 来源 时候 时长 同学 小学 数学 化学 学生 学期 学院 学历 教练 教授 教室 教程 说明 小说 讲座 看板 打印 打包 玩具
放假 开放 内存 内容 内部 国内 存款 库存 发票 头发 沙发 起点 一起 调用 调试 调度 空调 调研 转账 变量 改进 改善 交换 新闻
新疆 更多 前台 后台 台式 平台 阳台 条件 文件 组件 插件 软件 硬件 事件 组织 部分 全局 人员 人数 人事 机器人 当地 比赛
比例 和平 自由 路由 路由器 方向 到达 支付 订单 设计 设备 定位 定时 预定 稳定 国家 家具 专家 车位 车牌 火车 停车场 车站
酒店 肉桂 楼下 楼上 太阳 还款 报名 签名 域名 用户名 爱奇艺 位置 单位 岗位 数据 计划 专业 需求 经过 长城 长期 校长 家长
班长 短信 短期 擅长 人才 才能 出租 出差 会员 和谐 位子 名单 名片 本科 本周 版本 成本 脚本 文本 基本 里程 公里 条款 部长
内科 只读 读者 写作 工作日 工作室 服务商 中间 中间件 上传 下载 上课 网上 马上 之间 最后 会话 协会 应届 响应 请求 申请
请假
"""
"""Words to keep whole, since a character of each is also a word of the tables."""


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
