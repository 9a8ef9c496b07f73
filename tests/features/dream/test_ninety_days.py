import pytest

from tests.bench.ninety_days import DAYS, simulate


@pytest.mark.timeout(900)
def test_ninety_days_of_nightly_dreams_lose_nothing_and_add_no_echo(with_models, tmp_path):
    report = simulate(with_models, tmp_path / "notes")
    print(report)
    assert report.scheduled_dreams == DAYS
    assert (report.true_facts, report.lost, report.not_recalled) == (62, [], [])
    assert (report.changes, report.not_asked_about) == (24, [])
    assert report.largest_inbox <= 20
    assert (report.citing_own_output, report.from_diaries, report.late_growth, report.late_proposals) == (0, 0, 0, 0)
    # In each language: a habit, a problem, a procedure, and summaries of a topic and of a person, once each.
    assert len(report.written_by_dreams) == 10
