"""The base encoder's lower layers with a LoRA adapter on every linear layer, and the reader's heads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from remory.models.reader_format import RELATIONS, TOKEN_HEADS, pair_features
from training.encoding import IGNORED, Encoded

_LAYERS = 8  # of 12: the top ones serve the embedding, and say less about a token
_RANK, _SCALE = 24, 2.0
_PAIR_FEATURES, _PAIR_WIDTH = 5, 96
_HEAD_WEIGHTS = {"turn": 1.0, "change": 0.2, "span_start": 0.5, "name": 1.5, "name_start": 0.3, "charge": 0.4}


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(nn.init.kaiming_uniform_(torch.empty(_RANK, base.in_features), a=5**0.5))
        self.up = nn.Parameter(torch.zeros(base.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        result = self.base(rows).addmm_(rows @ self.down.T, self.up.T, alpha=_SCALE)
        return result.unflatten(0, states.shape[:-1])


class Head(nn.Linear):
    """Learns on standardised features: a few of the encoder's dimensions would drown the others."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__(width, labels)
        self.mean, self.deviation = torch.zeros(width), torch.ones(width)

    def forward(self, features: Tensor) -> Tensor:
        return super().forward((features - self.mean) / self.deviation)

    def plain(self) -> tuple[Tensor, Tensor]:
        """Its weight and bias for raw features."""
        weight = self.weight.data / self.deviation
        return weight, self.bias.data - weight @ self.mean

    def set_plain(self, weight: Tensor, bias: Tensor) -> None:
        self.weight.data, self.bias.data = weight * self.deviation, bias + weight @ self.mean

    def standardise(self, sample: Tensor, *, is_trained: bool) -> None:
        """A trained head keeps its answers."""
        plain = self.plain()
        self.mean, self.deviation = sample.mean(0), sample.std(0)
        if is_trained:
            self.set_plain(*plain)


class Network(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(base, dtype=torch.float32).requires_grad_(False)
        del self.encoder.layers[_LAYERS:]
        self.adapted = {name: Adapted(each) for name, each in self.encoder.named_modules() if type(each) is nn.Linear}
        for name, module in self.adapted.items():
            self.encoder.set_submodule(name, module)
        width = self.encoder.config.hidden_size
        self.heads = {name: Head(width, len(labels)) for name, labels in TOKEN_HEADS.items()}
        self.heads["pair"] = Head(_PAIR_WIDTH, len(RELATIONS))
        for head in self.heads.values():
            nn.init.zeros_(head.weight)
        self.heads["pair_hidden"] = Head(_PAIR_FEATURES * width, _PAIR_WIDTH)
        self.head = nn.ModuleDict(self.heads)

    def losses(self, batch: list[Encoded]) -> dict[str, Tensor]:
        """For each head, the sum over the examples that teach it. A long text counts as much as a short one."""
        losses = {}
        for name, features, targets in self._lessons(batch):
            hidden = self.heads["pair_hidden"](features).relu() if name == "pair" else features
            logits = self.heads[name](hidden).transpose(1, 2)
            summed = functional.cross_entropy(logits, targets, reduction="none").sum(1)
            losses[name] = _HEAD_WEIGHTS.get(name, 1) * (summed / (targets != IGNORED).sum(1).clamp(min=1)).sum()
        return losses

    @torch.no_grad()
    def standardise(self, batches: list[list[Encoded]], *, is_trained: bool) -> None:
        samples = defaultdict(list)
        for batch in batches:
            for name, features, targets in self._lessons(batch):
                samples[name == "pair"].append(features[targets != IGNORED])
        for name in (*TOKEN_HEADS, "pair_hidden"):
            self.heads[name].standardise(torch.cat(samples[name == "pair_hidden"]), is_trained=is_trained)

    def _lessons(self, batch: list[Encoded]) -> Iterator[tuple[str, Tensor, Tensor]]:
        """Each head's features and targets, by example and position."""
        tokens = _padded([each.input.tokens for each in batch], -1)
        states = self.encoder(input_ids=tokens.clamp(min=0), attention_mask=tokens >= 0).last_hidden_state
        for name in TOKEN_HEADS:
            if rows := [row for row, each in enumerate(batch) if name in each.targets]:
                targets = _padded([batch[row].targets[name] for row in rows], IGNORED)
                yield name, states[rows, : targets.shape[1]], targets
        if pairs := [(own, each) for own, each in zip(states, batch, strict=True) if each.relation != IGNORED]:
            features = torch.stack([torch.cat(pair_features(own, each.input)) for own, each in pairs])
            yield "pair", features[:, None], torch.tensor([[each.relation] for _, each in pairs])

    def load(self, path: Path) -> None:
        tensors = {name: tensor.float() for name, tensor in load_file(path).items()}
        for name, head in self.heads.items():
            head.set_plain(tensors[f"head.{name}.weight"], tensors[f"head.{name}.bias"])
        for name, module in self.adapted.items():
            module.up.data, module.down.data = tensors[f"{name}.weight.up"] / _SCALE, tensors[f"{name}.weight.down"]

    def save(self, path: Path, keep: float) -> None:
        """`keep` is the share, in the result, of the weights that are at `path` already."""
        tensors = {}
        for name, head in self.heads.items():
            tensors[f"head.{name}.weight"], tensors[f"head.{name}.bias"] = head.plain()
        for name, module in self.adapted.items():
            tensors |= {f"{name}.weight.up": module.up.data * _SCALE, f"{name}.weight.down": module.down.data}
        for name, earlier in load_file(path).items() if keep else ():
            tensors[name] = tensors[name].lerp(earlier.float(), keep)
        save_file({name: tensor.half() for name, tensor in tensors.items()}, path)


def _padded(rows: list[list[int]], filler: int) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)
