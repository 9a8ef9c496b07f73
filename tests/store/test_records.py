"""The canonical form of a row, on which the journal's digests rest."""

from hypothesis import given, settings
from hypothesis import strategies as st

from remory.store.records import LinkRecord, state_of, states_of

WEIGHTS = st.sampled_from([0.0, -0.0, 1, 1.0, 1e-7, 0.5])
LINKS = st.builds(LinkRecord, st.integers(), st.just(7), st.text(max_size=5), WEIGHTS, st.none() | st.text(max_size=2))


@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(LINKS, min_size=1, max_size=3))
def test_many_rows_have_the_states_that_each_has_alone(links):
    assert states_of(links * 20) == list(map(state_of, links)) * 20
