from tests.cli.conftest import remory  # noqa: F401 - a fixture
from tests.features.connect.conftest import user  # noqa: F401 - a fixture
