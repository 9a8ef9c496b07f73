import remory.engine.engine  # noqa: F401 (declares every setting)
from tests.faults.fuzzing import Fuzzer, confinement
from tests.support.models import EmbeddingServer
from tests.support.served import Served


def test_schemathesis_finds_no_server_error(home, tmp_path):
    with Served(home, confinement(tmp_path)) as api, EmbeddingServer() as endpoint:
        fuzzer = Fuzzer(api, tmp_path / "places", endpoint.url)
        fuzzer.run(examples=3, first_seed=1)
    assert not fuzzer.failures
    assert fuzzer.statuses[200] > 100
    assert "Traceback" not in api.output.read_text()
