"""`python -m training [PUBLIC.json ...]`: trains the reader, and writes its adapter.

Each round of data/ adds examples, and has one pass over them and those of all earlier rounds.
"""

import argparse
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from remory.models.catalogue import ADAPTER, GRANITE
from training.corpus import Corpus, add_own, add_public
from training.encoding import Encoded, Encoder
from training.network import Network

_PUBLIC_SAMPLE = 600
_TOKENS_A_BATCH, _SORTED_TOGETHER = 360, 1500
_BATCHES_A_STEP = 3  # length goes with label, so a step needs several lengths
_RATES = {r"\.(?:up|down)$": 3e-4, r"^head\.(?!pair)": 7e-4, r"^head\.pair": 1.2e-4}  # by the parameters' names
_WARM_UP, _DECAY = 0.04, 0.8  # a share of a round; each round's rate against the last one's
_EXAMPLES_A_STEP, _STANDARDISING_BATCHES = 32, 40
_REPORT_EVERY = 100


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("public", nargs="*", type=Path, help="public sets to add a sample of")
    parser.add_argument("--data", type=Path, default=Path(__file__).with_name("data"))
    parser.add_argument("--output", type=Path, default=ADAPTER)
    parser.add_argument("--from-round", type=int, default=1, help="go on from the adapter at --output")
    arguments = parser.parse_args()

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    corpus = Corpus()
    for path in arguments.public:
        add_public(corpus, path, _PUBLIC_SAMPLE, random.Random(0))
    files = ["*.json", "model.safetensors"]
    base = Path(snapshot_download(GRANITE.repository, revision=GRANITE.revision, allow_patterns=files))
    network, tokenizer = Network(base), Tokenizer.from_file(str(base / "tokenizer.json"))
    for number, folder in enumerate(sorted(arguments.data.glob("round-*")), 1):
        add_own(corpus, folder)
        if number < arguments.from_round:
            continue
        print(f"Round {number}: {len(corpus.turns)} turns, {len(corpus.pairs)} pairs, {len(corpus.names)} with names")
        if number > 1:
            network.load(arguments.output)
        rng = random.Random(number)
        _train(network, _batches(list(Encoder(tokenizer, rng).epoch(corpus)), rng), _DECAY ** (number - 1))
        network.save(arguments.output)


def _batches(examples: list[Encoded], rng: random.Random) -> list[list[Encoded]]:
    """Each holds examples of about one length, so that little is padding."""
    rng.shuffle(examples)
    batches: list[list[Encoded]] = []
    for start in range(0, len(examples), _SORTED_TOGETHER):
        batches.append([])
        for example in sorted(examples[start : start + _SORTED_TOGETHER], key=lambda each: len(each.input.tokens)):
            if (len(batches[-1]) + 1) * len(example.input.tokens) > _TOKENS_A_BATCH:
                batches.append([])
            batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def _train(network: Network, batches: list[list[Encoded]], pace: float) -> None:
    network.standardise(batches[:_STANDARDISING_BATCHES])
    trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    groups = [
        {"params": [each for name, each in trained.items() if re.search(part, name)], "lr": rate}
        for part, rate in _RATES.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps = len(batches) // _BATCHES_A_STEP
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: pace * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    started, recent = time.monotonic(), defaultdict(list)
    for step in range(1, steps + 1):
        for batch in batches[(step - 1) * _BATCHES_A_STEP : step * _BATCHES_A_STEP]:
            losses = network.losses(batch)
            torch.autograd.backward(torch.stack(list(losses.values())).sum() / _EXAMPLES_A_STEP)
            for name, loss in losses.items():
                taught = sum(name in each.targets if name != "pair" else not each.targets for each in batch)
                recent[name] += [loss.item() / taught] * taught
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % _REPORT_EVERY == 0 or step == steps:
            report = " ".join(f"{name} {fmean(values):.3f}" for name, values in sorted(recent.items()))
            print(f"step {step}/{steps}, {time.monotonic() - started:.0f} s: {report}", flush=True)
            recent.clear()


if __name__ == "__main__":
    main()
