"""Regular expressions that are compiled at their first use: compiling every rule would slow each command's start."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return a pattern that is compiled at its first use. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
