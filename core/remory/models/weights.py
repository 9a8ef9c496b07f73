"""Reads tensors from a safetensors file, a few rows at a time if need be."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from remory.models.checkpoint import unsupported

Tensor = NDArray[Any]

# NumPy has no BF16, which is the upper half of an F32.
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """Float32 tensors by their names in a bare model, whatever wraps it, with an adapter's changes merged in."""

    def __init__(self, file: Path, adapter: Mapping[str, Tensor]) -> None:
        self._file = file
        self._adapter = {name: tensor.astype(np.float32) for name, tensor in adapter.items()}
        with safe_open(file, framework="numpy") as opened, file.open("rb") as content:  # the first checks the layout
            header = json.loads(content.read(int.from_bytes(content.read(8), "little")))
            self._start = content.tell()
            self._entries = {_bare(stored): header[stored] for stored in opened.keys()}  # noqa: SIM118 - not a dict
        for key in adapter:
            name, _, part = key.rpartition(".")
            is_paired = part in ("up", "down") and {f"{name}.up", f"{name}.down"} <= adapter.keys()
            if name not in self or not is_paired:
                raise unsupported(f"the adapter's {key} fits none of its weights")

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Tensor:
        return self.rows(name, 0, self.row_count(name))

    def row_count(self, name: str) -> int:
        if name not in self:
            raise unsupported(f"its weights lack {name}")
        return int(self._entries[name]["shape"][0])

    def rows(self, name: str, start: int, end: int) -> Tensor:
        tensor = self._stored_rows(self._entries[name], start, end)
        if f"{name}.up" in self._adapter:
            tensor += self._adapter[f"{name}.up"][start:end] @ self._adapter[f"{name}.down"]
        return tensor

    def _stored_rows(self, entry: dict[str, Any], start: int, end: int) -> Tensor:
        if entry["dtype"] not in _STORED_AS:
            raise unsupported(f"its weights are {entry['dtype']}, not F32, F16 or BF16")
        kind, (count, *row) = np.dtype(_STORED_AS[entry["dtype"]]), entry["shape"]
        offset = self._start + entry["data_offsets"][0] + start * math.prod(row) * kind.itemsize
        values = np.fromfile(self._file, kind, (min(end, count) - start) * math.prod(row), offset=offset)
        if entry["dtype"] == "BF16":
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return values.astype(np.float32, copy=False).reshape(-1, *row)


def _bare(stored: str) -> str:
    name = stored.removeprefix("bert.").removeprefix("roberta.").removeprefix("model.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
