"""Run as `python -m tests.features.backup.killing OPERATION ARGUMENTS`.

Carries the operation out on copies of the data folder, named killed-1, killed-2 and so on. The nth run gets SIGKILL
just before its nth change to a file or folder, and the last one ends by itself.
"""

import itertools
import json
import os
import shutil
import signal
import sys
import traceback

from remory.base.home import Home
from remory.store.keyfile import Wrapping
from tests.features.backup.support import elsewhere, seal_cheaply
from tests.support.engine import InProcess

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir")


def run_until(step, home, operation, arguments):
    changes = itertools.count(1)

    def watch(event, details):
        if event in CHANGES and next(changes) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    engine = InProcess(home)
    engine.remember("acknowledged just before")
    sys.addaudithook(watch)
    engine.call(operation, **arguments)


def main(operation, arguments):
    Wrapping.seal = seal_cheaply
    original = Home.from_environment()
    for step in itertools.count(1):
        home = elsewhere(original, f"killed-{step}")
        shutil.copytree(original.folder, home.folder)
        if not (child := os.fork()):
            try:
                run_until(step, home, operation, json.loads(arguments))
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
