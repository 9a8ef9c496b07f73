"""What a sentence does, told by its meaning: how far its vector lies from one set of examples towards another."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from remory.models.base import Embedder
from remory.text.chunks import Vector

_MOST_KNOWN = 5000
# The same turns come up night after night. They are kept by hash, so that no word outlives its memory.
_KNOWN: WeakKeyDictionary[Embedder, dict[int, Vector]] = WeakKeyDictionary()


def embedded(embedder: Embedder, texts: Sequence[str]) -> Vector:
    """Returns a row for each text: the vector of its start."""
    if len(known := _KNOWN.setdefault(embedder, {})) > _MOST_KNOWN:
        known.clear()
    if missing := [text for text in dict.fromkeys(texts) if hash(text) not in known]:
        known |= {hash(text): each[0].vector for text, each in zip(missing, embedder.embed_texts(missing), strict=True)}
    return np.array([known[hash(text)] for text in texts])


class Sense(NamedTuple):
    """Sentences that do something, and sentences that do not, split by `|` or a line's end."""

    like: str
    unlike: str

    def of_vectors(self, embedder: Embedder, vectors: Vector) -> Vector:
        """Returns about 1 for a row that is as the first examples, and about 0 for one that is as the second."""
        like, unlike = (embedded(embedder, re.split(r"\||\n *", side)).mean(0) for side in self)
        axis = like - unlike
        scores: Vector = (vectors - unlike) @ axis / (axis @ axis)
        return scores

    def of(self, embedder: Embedder, *texts: str) -> float:
        """Returns the score of the text that has most of it, or 0 for none."""
        return float(self.of_vectors(embedder, embedded(embedder, texts)).max()) if texts else 0.0


REBUKE = Sense(
    """I already told you that.|Not again.|How many times do I have to say it?|No, that's wrong.|You did it again
    we went over this last week|Why did you do that? Stop it.|as I said before|you keep forgetting|ugh, no
    That is not how we do it here.|I asked you not to.|seriously?? still?|for the last time|Once more: don't.
    我都说过多少次了|怎么又这样|不是说了别这么做吗|不对，别这么干|你又忘了|上次就讲过|再说一遍|老毛病""",
    """Please add that as well.|Now run it and show me the result.|Thanks, that looks good.|What does this part do?
    By the way, it has moved to the new one.|can you fix the header|The page is slow today.|try it again|ok go ahead
    We use that for the reports.|I'm away next week.|it still doesn't work|Let's change it to the other one.|commit this
    帮我再加一个|好的，跑一下看看|对了，那个现在改了|我下周不在|这个页面有点慢|还是不行|我们用的是这个|这是什么意思""",
)
APOLOGY = Sense(
    """Sorry, my mistake.|You're right, I apologize.|Apologies, I reverted that.|I should not have done that.
    You're absolutely right!|My bad, corrected.|You did say so.|Right, I forgot. Redone the way you asked.|Undone.
    抱歉，是我的错。|你说得对，已改正。|对不起，已经改回来了。|是我忘了，已撤销。""",
    """Done.|Added it, and the tests pass.|Noted.|I'll take a look at that now.|Here is the result.|Updated the value.
    That happens because the cache is cold.|Sounds good!|It is running.
    已添加。|好的，已完成。|我先看一下。|记下了。""",
)
FAILURE = Sense(
    """The command failed with an error.|It could not connect.|That didn't work: access was denied.|The job crashed.
    The request timed out.|It won't start, because a file is missing.|The token is no longer valid, so it was refused.
    The build is broken.|命令执行失败，报错了。|连不上，超时了。|没有成功，权限不够。|服务起不来，缺少文件。""",
    """The command finished.|I've added it and updated the file.|That is done, and it works.|Went to the meeting.
    Errors are now shown in the log.|It connects, and all the checks pass.|There are two ways to do this.
    Had coffee with a friend.|命令执行完成。|已添加，改好了。|现在出错时会发通知。|去公园散步了。""",
)
COMPLETION = Sense(
    """I've added it, and it works.|That is implemented now.|It is finished and merged.|The page now shows it.|Fixed.
    We shipped that yesterday.|Wrote it, with tests.|It now happens automatically.
    已经做好了。|现在可以用了。|已添加。|上线了。""",
    """That is not written yet.|We still need to do it.|I'll start on that next.|Could you add it?|It is still failing.
    Let me look at how it works.|Shall I do that?|How should it work?|还没有写。|明天再做。|我先看一下。|帮我加上。""",
)
REMEDY = Sense(
    """oh, you have to be on the office network first|The database needs to be started before that.|I forgot to sign in.
    right, source the env file first|It only works with the tunnel open.|clear the cache, that always fixes it
    对了，要先连上内网|得先把服务启动|忘了先登录|清一下缓存就好了""",
    """fix it|try again|why is that failing?|what does the log say|ugh|ok skip it for now|can you look into it
    Never mind, do the next thing.|修一下|再试试|为什么会这样|先跳过吧""",
)
FIX = Sense(
    """It crashed, and reinstalling the driver solved it.|The workaround is to clear the queue.
    Raising the limit cured it.|It was down until I replaced the cable.
    重启路由器之后就恢复了。|解决办法是重新安装。""",
    """It crashed again this morning.|The queue is stuck.|It hit the limit and stopped.|It was down for an hour.
    路由器又断了。|安装失败了。""",
)
