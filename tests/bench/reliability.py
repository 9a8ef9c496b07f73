"""The long forms of the tests in tests/faults. Each part ends with an error if Remory fails it.

python -m tests.bench.reliability kills|crowd|damage|fuzz [AMOUNT]
unshare --map-root-user --mount python -m tests.bench.reliability disk
"""

import argparse
import os
import random
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress

from remory.store.keyfile import Wrapping
from tests.bench.harness import environment, home_in, scratch_folder
from tests.faults.crowd import crowd
from tests.faults.damaging import PAGE, fill, survive_damage
from tests.faults.filling import survive_full_disk
from tests.faults.fuzzing import Fuzzer, confinement
from tests.faults.killing import run_rounds
from tests.faults.nursery import Nursery
from tests.features.backup.support import seal_cheaply
from tests.support.engine import InProcess
from tests.support.models import EmbeddingServer
from tests.support.served import Served

ROUNDS_A_VAULT = 10
MOST_GROWTH = 1.1


def new_home(folder, *, models=False):
    """Its passphrase is not stretched, which would be a good part of each of many starts."""
    home, Wrapping.seal = home_in(folder, models=models), seal_cheaply
    os.environ.update(environment(home))
    with InProcess(home):
        return home


def kills(folder, rounds=200):
    tally, chance = Counter(), random.Random(rounds)
    with Nursery(folder / "log.txt", environment(home_in(folder, models=False))) as nursery:
        while (left := rounds - tally["rounds"]) > 0:
            tally += run_rounds(nursery, new_home(folder / "run"), min(left, ROUNDS_A_VAULT), chance)
            shutil.rmtree(folder / "run")
            print(dict(tally), flush=True)
    assert not nursery.output.read_text(), nursery.output.read_text()


def many_clients(folder, seconds=300):
    home = new_home(folder, models=True)
    with Nursery(folder / "log.txt") as nursery:
        process, api = nursery.serve(home)
        tally, samples = crowd(api, process, 32, seconds)
        print(dict(tally), "engine MB, workers MB, of which their own, files, threads:", *samples, sep="\n")
        api.settle()
        assert api.call("verify")["ok"]
    assert tally.keys() == {"calls"} and not nursery.output.read_text(), nursery.output.read_text()
    assert sum(samples[-1][:2]) < MOST_GROWTH * sum(samples[4][:2])


def damage(folder, step=1):
    home = new_home(folder)
    stored, backup, _ = fill(home)
    pages = range(1, home.vault.stat().st_size // PAGE + 1, step)
    refusals = [survive_damage(home, page, stored, backup) for page in pages]
    print(f"{len(pages)} pages, {sum(refusals)} refusals, no wrong answer, {len(pages)} restores")


def disk(folder, megabytes=24):
    (small := folder / "small").mkdir()

    @contextmanager
    def full_disk(process):
        with suppress(OSError), (small / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(PAGE))
        assert shutil.disk_usage(small).free == 0
        yield
        (small / "filler").unlink()

    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", small], check=True)
    try:
        home = new_home(small)
        with Nursery(folder / "log.txt") as nursery:
            print(survive_full_disk(nursery, home, full_disk), "kinds of write refused, nothing lost")
        assert "Traceback" not in nursery.output.read_text(), nursery.output.read_text()
    finally:
        subprocess.run(["umount", small], check=True)


def fuzz(folder, examples=100):
    with Served(home_in(folder, models=False), confinement(folder)) as api, EmbeddingServer() as endpoint:
        fuzzer = Fuzzer(api, folder / "places", endpoint.url)
        fuzzer.run(examples, first_seed=examples)
    print(dict(fuzzer.statuses), *(f"{key}: {each!r:.600}" for key, each in fuzzer.failures.items()), sep="\n")
    assert not fuzzer.failures and "Traceback" not in api.output.read_text(), api.output.read_text()


PARTS = {"kills": kills, "crowd": many_clients, "damage": damage, "disk": disk, "fuzz": fuzz}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("amount", type=int, nargs="?", help="rounds, seconds, every nth page, MB or examples")
    arguments = parser.parse_args()
    with scratch_folder() as scratch:
        os.chdir(scratch)
        PARTS[arguments.part](scratch, *filter(None, [arguments.amount]))
