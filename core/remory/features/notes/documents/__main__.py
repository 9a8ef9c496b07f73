"""`python -m remory.features.notes.documents`: converts documents until its input closes.

A request is a line with a format, then the file in pieces, each after a line with its size, then a line with 0. The
answer is a line of JSON.
"""

import faulthandler
import json
import sys
from importlib import import_module
from typing import IO

from remory.features.notes.documents import converted
from remory.features.notes.documents.converted import Converted, Refused
from remory.models.worker.system import forbid_core_dumps, ignore_interrupts

_MAX_MEMORY = 2 << 30


def main() -> None:
    ignore_interrupts()
    forbid_core_dumps()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    sys.setrecursionlimit(5000)  # HTML whose tags are never closed nests deeply
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout, sys.stderr
    while form := requests.readline().decode().strip():
        raw = _file(requests)
        # Ends the process even from inside a library's loop, and even if the engine is gone.
        faulthandler.dump_traceback_later(converted.MAX_SECONDS, exit=True)
        print(json.dumps(_answer(form, raw)), file=answers, flush=True)
        faulthandler.cancel_dump_traceback_later()


def _file(requests: IO[bytes]) -> bytes:
    return b"".join(iter(lambda: requests.read(int(requests.readline())), b""))


def _answer(form: str, raw: bytes) -> dict[str, object]:
    convert = import_module(f"remory.features.notes.documents.{form}").convert
    try:
        made: Converted = convert(raw)
        if len(made.markdown) > converted.MAX_CHARACTERS:
            raise Refused(converted.TOO_LONG)
        if not converted.PAGE_MARK.sub("", made.markdown).strip():
            raise Refused(converted.NO_TEXT)
    except Refused as refusal:
        return {"refused": refusal.args[0].to_json()}
    except (MemoryError, RecursionError):
        return {"refused": converted.TOO_COMPLEX.to_json()}
    except Exception:  # each library has its own ways to fail on a broken file
        return {"refused": converted.DAMAGED.to_json()}
    title, markdown = converted.visible(made.title), converted.visible(made.markdown)
    return {"title": title, "markdown": markdown, "problems": [each.to_json() for each in made.problems]}


if __name__ == "__main__":
    main()
