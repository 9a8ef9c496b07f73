import pytest

from remory.features.learning.description_workers import ModelDescriptionWorker, RuleDescriptionWorker
from remory.features.learning.note_worker import NoteWorker
from remory.features.learning.rewrite_worker import RewriteWorker
from tests.support.engine import InProcess


@pytest.fixture
def engine(home, reader):
    """With extraction at work, and no other background part."""
    with InProcess() as running:
        for worker in (NoteWorker, RuleDescriptionWorker, ModelDescriptionWorker, RewriteWorker):
            running.engine._vault.service(worker)
        yield running
