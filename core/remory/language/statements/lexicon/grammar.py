"""Words that shape a statement. They are matched as they are spelt, since their tense matters."""

FORMS = """
~skip: very, really, quite, just, always, usually, normally, generally, typically, currently, still, please, all, both,
  any, some, that, which, there, here, so, actually, for good, real, generally, directly, straight, simply, often,
  frequently, in the end, definitely, totally, completely, fully, absolutely, a lot, very much, at all, about, around,
  roughly, approximately, exactly, each, every, per, already, ever, yet, then, strongly, severely, highly, mostly,
  mainly, primarily, automatically, make sure to, make sure, be sure to, remember to, note that, at the moment,
  at present, right now, so far, o'clock, sharp, in total, as a rule, up, out, successfully, officially, finally, again,
  ok, himself, herself, myself, properly, regularly, itself, is known to, decided to, decided that, decided on,
  agreed to, agreed that, tend to, tends to, fluently, in order, going to, everything, 都 很 非常 特别 十分 比较 挺 太
  总是 一直 一向 通常 一般 平时 经常 常常 目前 当前 仍然 还是 依然 请 就 才 吧 啊 呢 呀 着 地 每 每个 每次 所有 全部
  全都 一律 统一 大约 大概 左右 已经 已 个 只 条 辆 台 位 名 份 部 件 本 里 里面 中 上 上面 内 进行 来 所 将 被 把 时
  的时候 决定 记得 一定 其实 真的 主要 自动 正式 终于 一共 总共 共 这 这个 那个 该 此 今年 习惯 会在 固定 严重 完全 任何
  一下 一遍 一些 整个 重新 又 得 之 人 暂 暂时
~a: a, an, 一个 一只 一辆 一台 一名 一位 一条 一部 一家 一份 一种 一款
~the: the, this, these, those
~of: of, 's, 的
~i: i, me, user, the user, 我 本人
~i ~the: my, mine, the user 's, user 's
~we: we, us, 我们 咱们 大家
~we ~the: our, ours
~they: he, she, it, they, him, them, 他 她 它 他们 她们
~they ~the: his, her, its, their
~you: you, 你
~you ~the: your
~and: and, or, &, plus, as well as, 和 与 及 以及 或 或者 、
~but: but, however, whereas, while, though, although, 但 但是 不过 可是 而 而且 并且 然后 所以
~why: because, since it, due to, so that, 因为 由于
~if: if, when, whenever, unless, 如果 要是
~also: also, too, as well, another, additionally, in addition, sometimes, occasionally, added, 也 还 另外 同时 有时 偶尔
  新增
only: only, solely, exclusively, 只用于 仅 仅仅
only use: 只用 只使用
~aux: do, does, will, shall, should, would, 会 要 应该 应当 应
~aux ~past: did
~not can: must not, may not
~aux must: must, have to, has to, need to, needs to, 必须 务必 须 一定要
~aux can: can, could, able to, know how to, knows how to, 能 能够 可以
~aux maybe: might, perhaps, maybe, probably, possibly, thinking of, thinking about, considering, 可能 也许 考虑
be: am, is, are, be, being, been, remains, stays, equals, =, 是 为 等于 就是 算是
be: located, situated, held, scheduled, scheduled for, set, set to, configured, planned for, booked for, sits
be ~past: was, were
have: have, has, having, have got, has got, 有 拥有 养 养了 养着
have ~past: had
~not: not, never, no, none, nobody, no one, nothing, neither, nor, non, 不 没 未 无 别 从不 从来不 从未 从没 从来没
  从来没有 绝不 勿 不要
~not have: 没有
~not can: cannot, unable to, 不能 无法 不可以 不得
~not ~rarely: rarely, seldom, hardly ever, hardly, barely, almost never, 很少 几乎不 极少
~without: without
~anymore: anymore, any more, any longer
~not ~anymore: no longer, no more, 不再 再也不
~done: 了 过
~end: stopped, quit, quitted, gave up, given up, giving up, dropped, removed, deleted, sold, ended, discontinued,
  abandoned, got rid of, gotten rid of, ditched, uninstalled, decommissioned, shut down, cut out, gave away, given away,
  threw away, stopped being, used to, formerly, former, ex, previously, phased out, scrapped, terminated, deprecated,
  retired from, stepped down as, stepped down from, dropped out of, moved out of, moved away from, moved off,
  migrated off, paid off, migrated away from, switched away from, outgrew, outgrown, recovered from, got over,
  no longer needed, was stolen, 戒 戒掉 戒了 卖了 卖掉 卖出 停止 停了 停掉 停用 放弃 删除了 删掉 删了 移除 去掉 弃用
  废弃 下线 卸载 退出 退了 退掉 送人 注销 以前 曾经 过去 原来 原先 搬离 搬出 卸任 还清 不用了
~end ~leave: left, leaving, 离开
~end work: resigned, resigned from, laid off, laid off from, fired from, was fired, 辞职 离职 辞掉 辞去 被裁
~end ~cancel: cancelled, canceled, called off, 取消
~end ~death: died, passed away, 去世 死了 过世
dating: dating, going out with, 谈恋爱 交往
prefer: like better, like more
finished ~done: 结束了
~end work: lost my job, lost his job, lost her job
enable default: on by default
~end: lapse, lapsed
origin be: was raised in
~end dating: broke up, broken up, split up, 分手
~now: now, nowadays, these days, from now on, going forward, today onwards, new, 现在 如今 以后 今后 从现在起 新
~change: changed, switched, switching, migrated, migrating, rescheduled, updated, converted, swapped, shifted,
  transferred, promoted, became, become, turned, reset, adjusted, revised, reassigned, rewritten, rewrote, ported,
  instead, rebooked, rearranged, renegotiated, renewed, reverted, rolled back, corrected, adopted, bumped, went back,
  gone back, pushed, pushed back, postponed, delayed, brought forward, moved up, moved back, moved forward, slipped,
  put back, upgraded, downgraded, rotated, 改 改了 改用 换 换了 换用 更换 切换 迁移 迁 变 变更 更改 修改 调整 更新 调 转
  转岗 调岗 推迟 延期 延后 提前 挪 升级 降级 升职 晋升 重写 回滚 改期
~change @to: 改成 改为 改到 改在 换成 换为 换到 变成 变为 成了 成为 调到 调去 调至 转到 转去 转为 转入 迁到 迁至 移到
  移至 升为 升任
~change more: raised, increased, extended, rose, risen, grew, grown, went up, gone up, doubled, expanded, 提高 增加 上调
  涨 涨价 上涨 延长 扩大 提升 增长 升
~change less: lowered, reduced, decreased, cut, shortened, fell, fallen, went down, gone down, shrank, halved, 降低 减少
  下调 跌 降 降价 下降 缩短 缩减 削减 减
~end ~leave: moved out
~end: has expired, have expired, has ended
~ongoing: 还在 仍在
~change ~move: emigrated, moved, moving, relocated, relocating, moved house, 搬 搬家 移居
~change ~move @to: 搬到 搬去 搬进 搬至 搬回 搬来
~change ~replace: replaced, replaces, superseded, 替换 取代 替代 代替 接替
~change lead: took over, taken over, taking over, 接手 接管
~change work ~start: joined, started working, started work, started a new job, started a job, got a job, got a new job,
  took a job, took a new job, new job, started at, hired by, changed jobs, switched jobs, 加入 入职 跳槽 换工作
~change ~start: started, began, begun, took up, taken up, 开始了
~now buy ~past: bought a new, got a new, 买了新
~instead: instead of, rather than, in place of, 而不是 而非
@in: in, inside, within, 在 于 位于
@in under: under, underneath, beneath
@in behind: behind
@in near: near, next to, beside
@at: at
@on: on, onto, upon
@to: to, into, 到 至 给 往 向
@from: from, 从
@for: for, 对 用于 用来 为了
@as: as, 作为 当
@with: with, via, through, using, 跟 通过
@by: by, 由
@than: over, than, 比 胜过
@since: since, starting, as of, 自从
@during: during, 期间
@until: until, till, 直到
before @when: before, prior to, ahead of, 之前 前
after @when: after, following, 之后 后
limit: at most, no more than, not exceed, up to, not be longer than, no longer than, not more than, 不超过 不能超过
  不得超过
visit ~past: been to, 去过 到过
visit ~event: went to, travelled to, traveled to, flew to, 去了
origin be: am from, is from, are from, come from, comes from, originally from, grew up in, 来自
manager be: report to, reports to, reporting to, 汇报给
lead ~the: owns the, is in charge of, is responsible for, responsible for
lead @by: owned by
speak: fluent in, am fluent in, is fluent in
@by railway: by train
railway: the train, a train
be fixed: works fine, works again, is back up, is up and running, 正常
be underway: running again, resumed
favourite: like best, like most, like the most, love most
~we: our team
be @in: is by, are by
~change can: learned to, learnt to, 学会
~end intern: 转正
~ongoing: 正在
~change name: renamed, rebranded, 改名 更名 重命名
default: by default
~change name @to: 改叫
~change earn more: got a raise, got a pay rise, 加薪 涨薪
~change study: 转学
~change @to: handed over to, passed to, 交给了 移交给
~end study: graduated from, 毕业了
number=1: a single
production: production
~change less @to: down to
~change: scaled
account: account, accounts, 账户 账号
~end: closed my
manager: manager, managers
live: home is, 家在
~change married: got married, 结婚了
~change engaged: got engaged
~change divorced: got divorced, 离婚了
use: 用的是 使用的是
name be: called, named, goes by, go by, 叫 名叫 叫做 名为
enable: turned on, switched on, turn on
~not enable: 关着, turned off, switched off, turn off, off
underway: in progress, under way, working on it, in development, under development, 正在进行 正在做 还在做 正在开发
unstarted: not started, not been started, not yet started, to do, 还没开始 未开始 尚未开始
"""

PAST_FORMS = """
ate bought brought built came caught chose drank drove flew found gave got grew heard held kept made met paid ran rode
saw sang sat sent slept spent spoke swam took taught told went won wore wrote eaten seen taken given flown gone
"""
