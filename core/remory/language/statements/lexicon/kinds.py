"""Values that are alternatives to each other. A line is `kind and the words that it implies: value, value ...`.

Spellings of one value are joined by `/`. A value with a capital is an everyday word unless it is written so.
"""

STATES = """
progress: unstarted/planned/todo/待办/待开始, underway/ongoing/active again/wip/进行中/开发中/处理中,
  blocked/stuck/on hold/paused/暂停/搁置, finished/complete/completed/done/wrapped up/完成/做完/完工/搞定/写完,
  unfinished/incomplete
health: broken/out of order/failing/failed/down/unresolved/unfixed/flaky/坏/失败/故障/宕机,
  fixed/resolved/repaired/solved/passing/passed/restored/修复/修好/解决/恢复/成功
door: open/opened/reopened/营业/开门, closed/closes/close/shut/关门/停业/倒闭
approval: pending/waiting/awaiting/draft/待审批/审批中/待定, approved/granted/批准/获批, denied/驳回
visibility: public/公开, private/私有/私密
marriage: single/unmarried/单身/未婚, engaged/订婚, married/结婚/已婚, divorced/离婚, widowed
diet: vegetarian/veggie/吃素/素食/素食者/素食主义者, vegan/纯素, pescatarian
shade: dark/深色/暗色/暗黑, light/浅色/亮色
length: short/短, long/长
bulk: big, small
pace: fast, slow
tone: formal, informal/casual
hand: left handed/左撇子, right handed/右撇子
whitespace: tab/制表符, space/空格
quotes: single quote/单引号, double quote/双引号
timing: synchronous/sync/同步, asynchronous/async/异步
hours: full time/全职, part time/兼职
workplace: remote/remotely/远程, online/在线, offline/离线, on site/onsite/back in the office/in person/现场/线下,
  hybrid
vacancy: available/有空, unavailable/busy/没空
charge: free/free of charge/免费, paid/付费
expense: cheap/便宜, expensive/贵
ease: easy/simple/容易/简单, difficult/hard/困难
heat: hot/热, cold/iced/冷/冰
concurrency: parallel/concurrently/并行, sequentially/sequential/serially/串行
automation: manual/manually/by hand/手动, automatic/automated
scope: local/locally, global/globally
side: indoor/indoors/inside/室内, outdoor/outdoors/室外
storey: upstairs/楼上, downstairs/楼下
compass: north/朝北, south/朝南, east/朝东, west/朝西
volume: quiet/安静, noisy/loud/吵
fullness: empty, full
strictness: strict/严格, lenient/relaxed/宽松
layout: monorepo, polyrepo/separate repos
design: monolith/单体, microservice/微服务
merging: squash, rebase, merge commit
temper: introvert/内向, extrovert/外向
fuel: electric/电动, petrol/gasoline/燃油, diesel
employment: unemployed/out of work/失业/待业, retired/退休
freshness: uptodate/up to date/最新, outdated/out of date/stale/过时
birth: older/elder, younger
stature: taller, shorter
bound: above, below
outcome: won, lost
truth: true, false
stream: stdout/standard output/标准输出, stderr/standard error/标准错误
access: read only/readonly/只读, writable/read write/可写
stability: stable, unstable, generally available, beta, alpha, experimental
rank: high/高, medium, low/低
hour: early/早, late/晚
chronotype: morning person/early bird, night owl/夜猫子
direction: more, less
order: before, after
sorting: ascending/升序, descending/降序
casing: camelcase/camel case/驼峰, snake_case/snake case/下划线, kebab case, pascalcase, uppercase/大写, lowercase/小写
seat: window/靠窗, aisle/过道/靠过道
units: metric/celsius/公制, imperial/fahrenheit/英制
level: beginner/初学者/新手, intermediate, advanced/expert
seniority: intern/实习生, junior/初级, senior/高级/资深, principal
"""
"""One thing is in one of these at a time, whatever the verb."""

PROGRESS = frozenset({"progress", "health", "door", "approval"})
SETTLED = "finished fixed closed approved"
"""Across the kinds of progress, these oppose the rest: a bug is open until it is fixed."""

CHOICES = """
database keep data: postgres/postgresql/pg, mysql, mariadb, sqlite, mongodb/mongo, oracle, sql server, dynamodb,
  cassandra, cockroachdb, tidb, clickhouse
cache: redis, memcached, valkey
queue message broker: kafka, rabbitmq, sqs, nats, rocketmq, pulsar
packager dependency install package lead: npm, pnpm, yarn, bun
pypackager packager dependency install package lead: pip, poetry, uv, pipenv, conda, pdm
bundler build bundle: webpack, vite, rollup, esbuild, parcel, turbopack
builder build: maven, gradle, bazel, cmake, meson
tester test framework runner: jest, vitest, mocha, jasmine, pytest, unittest, junit
driver test: cypress, playwright, selenium, puppeteer
linter lint format: eslint, biome, prettier, ruff, flake8, pylint, Black, yapf
ci pipeline build: jenkins, github actions, gitlab ci, circleci, travis/travis ci, buildkite, teamcity
forge host: github, gitlab, bitbucket, gitee
cloud host provider deploy: aws/amazon web services, gcp/google cloud, azure, heroku, vercel, netlify, digitalocean,
  hetzner, fly.io, 阿里云, 腾讯云, 华为云
proxy web server: nginx, apache, caddy, traefik
ui framework: react, vue, angular, svelte
web framework: django, flask, fastapi, rails, Express, spring boot, laravel
protocol api: REST/restful, graphql, grpc, soap
programming language write development: python, java, javascript/js, typescript/ts, Go/golang, rust, ruby, php, kotlin,
  swift, c++, c#, scala, elixir, haskell
editor: vim, neovim, emacs, vs code/vscode/visual studio code, zed, intellij, pycharm, sublime/sublime text, Cursor,
  helix
os: linux, macos/mac os/mac, Windows, ios, android/安卓
distribution os: ubuntu, debian, fedora, arch/arch linux, centos, nixos, alpine
shell: bash, zsh, powershell
browser: chrome, firefox, safari, Edge, brave
tracker track issue ticket: jira, Linear, trello, asana
chat: slack, microsoft teams, discord, 钉钉, 飞书, 企业微信
notes note: notion, obsidian, evernote, confluence, onenote
serial format: json, yaml, toml, xml, csv, protobuf
licence license: mit, gpl, agpl, bsd
phone: iphone/苹果手机, pixel, samsung/galaxy, 小米手机, 华为手机
laptop computer: macbook, thinkpad, xps
car drive: toyota/丰田, honda/本田, ford/福特, tesla/特斯拉, bmw/宝马, audi/奥迪, volkswagen/vw/大众, volvo/沃尔沃,
  mazda, subaru, nissan/日产, kia, hyundai, mercedes/奔驰, skoda, renault, peugeot, fiat, 比亚迪, 蔚来
colour: red/红色, blue/蓝色, green/绿色, yellow/黄色, black/黑色, white/白色, grey/gray/灰色, purple/紫色, pink/粉色,
  brown/棕色, orange/橙色, teal, navy, beige, gold/金色, turquoise, silver/银色, blonde
transport commute: bus/公交/公交车, subway/metro/tube/地铁, railway/火车, tram, cycle, walk, car, drive, taxi/打车, 高铁
tongue language: english/英语/英文, chinese/mandarin/中文/汉语/普通话, french/法语, german/德语, spanish/西班牙语,
  japanese/日语/日文, korean/韩语, italian, portuguese, russian/俄语, dutch, cantonese/粤语
occupation work: nurse/护士, teacher/老师/教师, engineer/工程师, developer/programmer/程序员, designer/设计师,
  lawyer/律师, doctor, accountant/会计, product manager/产品经理, analyst/分析师, scientist, architect/架构师,
  chef/厨师, journalist/记者, consultant, pharmacist/药剂师, electrician/电工, librarian, civil servant/公务员,
  baker/面包师, pilot/飞行员, plumber/水管工, carpenter/木匠, mechanic/修理工, farmer/农民, butcher, barber/理发师,
  barista/咖啡师, bartender/调酒师, waiter/waitress/服务员, cashier/收银员, receptionist, florist, tailor/裁缝,
  firefighter/消防员, police officer/警察, soldier/军人, paramedic, midwife/助产士, surgeon, psychologist,
  physiotherapist, professor/教授, lecturer/讲师, researcher/研究员, economist, auditor/审计师, banker, recruiter/猎头,
  salesperson/salesman/销售员, estate agent/realtor, social worker/社工, translator/翻译员, photographer/摄影师,
  illustrator/插画师, actor/actress/演员, flight attendant/空乘, bus driver, taxi driver, lorry driver/truck driver,
  courier/快递员, 司机
employer company: google/谷歌, microsoft/微软, amazon/亚马逊, Apple, Meta, 腾讯, 阿里巴巴/阿里, 字节跳动/字节, 百度,
  华为, 美团, 京东, 小米, 网易, 拼多多, 滴滴, 快手
city: london/伦敦, paris/巴黎, berlin/柏林, new york/nyc/纽约, tokyo/东京, madrid, rome, lisbon, amsterdam, dublin,
  vienna, munich, hamburg, zurich, barcelona, manchester, edinburgh, glasgow, oslo, stockholm, copenhagen, prague,
  warsaw, toronto, vancouver, seattle, boston, chicago, austin, denver, san francisco, los angeles, sydney/悉尼,
  melbourne, singapore/新加坡, beijing/北京, shanghai/上海, shenzhen/深圳, guangzhou/广州, hangzhou/杭州, chengdu/成都,
  hong kong/香港, 南京, 武汉, 西安, 重庆, 天津, 苏州, 长沙, 厦门, 青岛, 大连, 郑州, 济南, 合肥, 福州, 昆明, 沈阳,
  哈尔滨, 宁波, 无锡, 珠海, 东莞, 台北
country: uk/britain/england/英国, usa/united states/america/美国, china/中国, japan/日本, germany/德国, france/法国,
  spain, italy, canada/加拿大, australia/澳大利亚, india, brazil, portugal, netherlands, ireland, scotland, sweden,
  poland, switzerland
"""
"""Alternatives where the verb or attribute takes one value."""

GROUPS = """
animal pet: dog/puppy/狗, cat/kitten/猫, rabbit/兔子, hamster/仓鼠, parrot/鹦鹉
flesh meat: beef/牛肉, pork/猪肉, chicken/鸡肉, lamb/羊肉, steak/牛排, bacon, burger
liquor alcohol: wine/红酒, beer/啤酒, whisky/whiskey, gin, 白酒
offspring child: son, daughter
sweetheart dating: girlfriend, boyfriend
sibling: sister, brother, 妹妹, 弟弟
beverage drink: coffee, tea
"""
"""One may have several, but to deny the group denies each."""

EXCLUSIONS = """
vegetarian: meat, flesh
vegan: meat, flesh, milk, cheese, egg
teetotal: alcohol, liquor
single: wife, husband, girlfriend, boyfriend, dating
unemployed: work
retired: work, teach
free: money, cost
"""
"""A state of a person, and the words or kinds that it rules out."""
