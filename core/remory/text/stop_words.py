"""Stop words, which a query loses unless it has no others, and the words of small talk."""

_STOP_WORDS = """
a about after again all also am an and any are aren't as at be because been before being between both but by can
can't could couldn't did didn't do does doesn't doing don't during each for from had hadn't has hasn't have haven't
having he he'd he'll her here hers herself him himself his how i i'd i'll i'm i've if in into is isn't it its itself
just let may me might more most must my myself no nor not now of off on once only or other our ours out over own
please same shall she she'd she'll should shouldn't so some such than that the their theirs them themselves then there
these they they'd they'll they're they've this those through to too under until up us very was wasn't we we'd we'll
we're we've were weren't what when where which while who whom whose why will with won't would wouldn't you you'd
you'll you're you've your yours yourself
"""

STOP_WORDS = frozenset(_STOP_WORDS.split())
STOP_CHARACTERS = frozenset("的了是在我你他她它们吗呢吧啊呀么什这那哪个和与及或也都就还把被给帮请怎")

_CHATTER = """
ok okay k yes yeah yep nope sure fine good great nice cool right thanks thank thx hi hey hello bye go ahead continue
proceed next done try looks sounds lgtm 好 行 嗯 对 可 以 谢 继 续 没 问 题 收 到 不 错 您 哦
"""

CHATTER = frozenset(_CHATTER.split())
"""Words, and Chinese characters, that by themselves say nothing that a memory could bear on."""
