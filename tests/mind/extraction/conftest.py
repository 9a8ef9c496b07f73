import pytest

from remory.mind.extraction.learning import Learning
from remory.mind.extraction.service import ModelExtraction, RuleExtraction
from tests.support.engine import InProcess


@pytest.fixture
def engine(home, reader):
    """With extraction at work, and no other background part."""
    with InProcess() as running:
        for worker in (Learning, RuleExtraction, ModelExtraction):
            running.engine._vault.service(worker)
        yield running
