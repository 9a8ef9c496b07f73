"""`python -m training [PUBLIC.json ...]`: trains the reader, and writes its adapter.

Each round of data/ adds examples, and has one pass over them and those of earlier rounds.
"""

import argparse
import random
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
from training.mixing import late_round
from training.muon import Muon
from training.network import Network

_PUBLIC_SAMPLE = 600
# The share of the weights before it that a later round keeps: the blend reads new text better than either.
_KEPT_AFTER_SHORT_ROUND, _KEPT_AFTER_FULL_ROUND = 0.3, 0.4
_FIRST_LATE_ROUND = 4
_SHORT_ROUND, _FEW_TURNS = 0.35, 2000  # a late round with few new turns is short
_TOKENS_A_BATCH, _SORTED_TOGETHER = 360, 1500
_BATCHES_A_STEP = 3  # length goes with label, so a step needs several lengths

_ADAPTER_RATE, _HEAD_RATE = 6e-4, 7e-4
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
        earlier = len(corpus.turns), len(corpus.pairs)
        add_own(corpus, folder)
        if number < arguments.from_round:
            continue
        print(f"Round {number}: {len(corpus.turns)} turns, {len(corpus.pairs)} pairs, {len(corpus.names)} with names")
        rng = random.Random(number)
        is_short = number > _FIRST_LATE_ROUND and len(corpus.turns) - earlier[0] < _FEW_TURNS
        size, age = (_SHORT_ROUND, number) if is_short else (1, min(number, _FIRST_LATE_ROUND))
        lessons = corpus if number < _FIRST_LATE_ROUND else late_round(corpus, *earlier, size, rng)
        batches = _batches(list(Encoder(tokenizer, rng).epoch(lessons)), rng)
        if number > 1:
            network.load(arguments.output)
        network.standardise(batches[:_STANDARDISING_BATCHES], is_trained=number > 1)
        _train(network, batches, _DECAY ** (age - 1) * size**0.5)
        kept = _KEPT_AFTER_SHORT_ROUND if is_short else _KEPT_AFTER_FULL_ROUND
        network.save(arguments.output, keep=kept if number > _FIRST_LATE_ROUND else 0)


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
    trained = [each for each in network.parameters() if each.requires_grad]
    matrices = [each for each in network.encoder.parameters() if each.requires_grad]
    matrices.append(network.heads["pair_hidden"].weight)
    others = [each for each in trained if all(each is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98))
    steps = len(batches) // _BATCHES_A_STEP
    started = time.monotonic()
    recent: dict[str, list[float]] = defaultdict(list)
    for step in range(1, steps + 1):
        for batch in batches[(step - 1) * _BATCHES_A_STEP : step * _BATCHES_A_STEP]:
            losses = network.losses(batch)
            torch.autograd.backward(torch.stack(list(losses.values())).sum() / _EXAMPLES_A_STEP)
            for name, loss in losses.items():
                taught = sum(name in each.targets if name != "pair" else not each.targets for each in batch)
                recent[name] += [loss.item() / taught] * taught
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        share = pace * min(step / (_WARM_UP * steps), 1, 2 * (1 - step / (steps + 1)))
        adam.param_groups[0]["lr"] = share * _HEAD_RATE
        adam.step()
        muon.step(share * _ADAPTER_RATE)
        network.zero_grad()
        if step % _REPORT_EVERY == 0 or step == steps:
            report = " ".join(f"{name} {fmean(values):.3f}" for name, values in sorted(recent.items()))
            print(f"step {step}/{steps}, {time.monotonic() - started:.0f} s: {report}", flush=True)
            recent.clear()


if __name__ == "__main__":
    main()
