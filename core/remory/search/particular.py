"""Tells by its vector whether a query is about the person's own affairs, or could come from anybody.

Memories seldom help with general knowledge or a small edit, however many words they share with it. The axis runs
between the means of two sets of examples, so it serves any embedder.
"""

import numpy as np

from remory.models.base import Embedder
from remory.store.vectors import Space
from remory.text.chunks import Vector

_PARTICULAR = (
    "把新版本部署到我们的测试服务器。",
    "Why did the nightly job fail again?",
    "Who is responsible for the invoices service?",
    "客户说一直收不到确认邮件。",
    "Add a retry to the payment webhook.",
    "Where do we keep the credentials for staging?",
    "产品里可以用这个库吗？",
    "The build passes locally but fails in CI.",
    "Create a migration for the new orders column.",
    "缓存的事我们是怎么定的？",
    "When does my passport expire?",
    "How long do we keep the backups?",
    "准备发版，写一下更新日志。",
    "Book a restaurant for my mother's birthday.",
    "I need to call the search API from the worker.",
    "升级之后登录一直很慢。",
    "What's the wifi password at the cabin?",
    "Write integration tests for the signup flow.",
    "安娜说她要搬到哪里？",
    "Set up the project on a new machine.",
)
_GENERAL = (
    "How does a hash table work?",
    "TCP 和 UDP 有什么区别？",
    "Write a function that checks for palindromes.",
    "Rename this variable to count.",
    "非洲最高的山是哪座？",
    "How do I loop over a dictionary in Python?",
    "Fix the typo in that comment.",
    "解释一下 Docker 的层是什么。",
    "Write a short poem about autumn.",
    "Why does JavaScript have both null and undefined?",
    "字体再大一点。",
    "Hmm, are you sure? Look at it once more.",
    "Who created Linux?",
    "把那几行提成一个方法。",
    "What's the keyboard shortcut for undo in Emacs?",
    "Shorten this sentence.",
    "给我看一个 Kubernetes 配置的例子。",
    "How many ounces are in a pound?",
    "Yes, do the second one and carry on.",
    "一般来说 Rust 和 Go 哪个快？",
)
_FARTHEST = 1.5


def measure_axis(embedder: Embedder) -> list[float]:
    """Returns the weights and the offset that put the particular examples at 1 and the general at -1, on average."""
    particular, general = (
        np.mean([chunks[0].vector for chunks in embedder.embed_texts(texts)], axis=0)
        for texts in (_PARTICULAR, _GENERAL)
    )
    between = particular - general
    weights = 2 * between / max(between @ between, 1e-6)
    return [round(float(value), 3) for value in (*weights, -weights @ (particular + general) / 2)]


def degree(space: Space, query: Vector) -> float:
    """Returns where the query lies on the axis, or 0 until that has been measured."""
    if not space.particular:
        return 0
    return float(np.clip(query @ space.particular[:-1] + space.particular[-1], -_FARTHEST, _FARTHEST))
