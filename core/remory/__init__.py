"""Remory: one private, offline memory for a person's AI agents.

    with remory.open() as memory:
        memory.remember("We deploy on Tuesdays")

The stable surface is `open`, `errors`, the results in `operations`, the CLI, REST and MCP. The rest is internal.
"""

__version__ = "0.1.0"
__all__ = ["Remory", "RemoryError", "__version__", "open"]

# Every hook imports this package, and has no time even for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from remory.client.session import Remory, open
    from remory.errors import RemoryError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'remory' has no attribute {name!r}")
        from remory.client import session

        return getattr(session, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
