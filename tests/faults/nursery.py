"""Real engines, forked from a process that has already imported them: starting one then costs little but its vault."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import psutil

from remory.base.home import Home
from tests.support.served import Api, read_endpoint, wait_for


class Nursery:
    """Use as a context manager."""

    def __init__(self, output, env=None):
        self.output = output
        with output.open("ab") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=Path(__file__).parents[2],
                env=env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        self._engines = []

    def start(self, home):
        """Without waiting for it."""
        print(home.folder, home.models, sep="\t", file=self._process.stdin, flush=True)
        self._engines.append(psutil.Process(int(self._process.stdout.readline())))
        return self._engines[-1]

    def serve(self, home):
        process = self.start(home)

        def ready():
            assert is_alive(process), self.output.read_text()
            endpoint = read_endpoint(home)
            return endpoint if endpoint and endpoint["pid"] == process.pid else None

        endpoint = wait_for(ready, "the engine to start")
        return process, Api(endpoint["url"], endpoint["token"])

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for engine in self._engines:
            kill(engine)
        self._process.communicate()


def is_alive(process):
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def kill(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        process.kill()
    wait_for(lambda: not is_alive(process), "a process to end")


def workers(model):
    """The processes below this one that have loaded a model with this in its name."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error, OSError):
            if "remory.models.worker" in child.cmdline() and model in Path(f"/proc/{child.pid}/maps").read_text():
                found.append(child)
    return found


def main():
    import remory.server.app
    import remory.server.serve
    from remory.cli.in_engine import run_command
    from remory.operations.memories import Remember
    from remory.store.kept_secrets import masked_arguments

    masked_arguments(Remember(text="This loads the rules."))
    for line in sys.stdin:
        if not (child := os.fork()):
            remory.server.serve.serve(Home(*map(Path, line.rstrip("\n").split("\t"))), run_command, port=0)
            os._exit(0)
        print(child, flush=True)


if __name__ == "__main__":
    main()
