"""Installs the latest clients, then runs this suite with no network but loopback. Other arguments go to pytest."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.clients.cache import INSTALLED
from tests.clients.drivers import CLIENTS
from tests.support.models import shared_models

# With its own process ids too, no client's daemon outlives the run.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.clients", description=__doc__, allow_abbrev=False)
    parser.add_argument("--installed", action="store_true", help="use the clients that an earlier run installed")
    options, for_pytest = parser.parse_known_args()
    if missing := [name for name in ("git", "ip", "node", "npm", "tmux", "unshare") if not shutil.which(name)]:
        sys.exit(f"This suite runs on Linux, and needs {', '.join(missing)}.")
    if subprocess.run([*UNSHARE, "true"]).returncode:
        sys.exit("This system refuses namespaces, and the clients are never run outside one.")
    if not options.installed:
        packages = [f"{client.package}@latest" for client in CLIENTS]
        if subprocess.run(["npm", "install", "--prefix", INSTALLED, *packages]).returncode:
            sys.exit("npm could not install the clients.")
    shared_models()  # while there is a network
    pytest = [sys.executable, "-m", "pytest", str(Path(__file__).parent), *for_pytest]
    os.execvp("unshare", [*UNSHARE, "sh", "-c", 'ip link set lo up && "$@"', "sh", *pytest])


if __name__ == "__main__":
    main()
