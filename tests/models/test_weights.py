import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from remory.errors import ModelError
from remory.models.weights import Weights

TABLE = np.array([[1, -2], [0.5, 3], [-0.25, 96]], np.float32)


@pytest.fixture
def file(tmp_path):
    save_file({"model.table": TABLE.astype(np.float16), "model.norm": TABLE[0]}, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def test_bf16_is_read_by_rows(tmp_path):
    header = json.dumps({"table": {"dtype": "BF16", "shape": [3, 2], "data_offsets": [0, 12]}}).encode()
    values = bytes.fromhex("803f 00c0 003f 4040 80be c042")
    (file := tmp_path / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + values)
    weights = Weights(file, {})
    assert np.array_equal(weights["table"], TABLE)
    assert np.array_equal(weights.rows("table", 1, 99), TABLE[1:])


def test_an_adapter_is_merged(file):
    adapter = {"table.up": [[1], [0], [2]], "table.down": [[10, 20]]}
    weights = Weights(file, {name: np.array(values, np.float16) for name, values in adapter.items()})
    assert weights["table"].tolist() == [[11, 18], [0.5, 3], [19.75, 136]]
    assert weights.rows("table", 2, 3).tolist() == [[19.75, 136]]
    assert weights["norm"].tolist() == [1, -2]


@pytest.mark.parametrize(
    "keys", [["absent.up", "absent.down"], ["norm.delta"], ["table.up"], ["table.up", "table.down", "table.scale"]]
)
def test_no_part_of_an_adapter_is_passed_over(file, keys):
    with pytest.raises(ModelError, match="fits none of its weights"):
        Weights(file, dict.fromkeys(keys, TABLE))
