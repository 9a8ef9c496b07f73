"""A note is another key to the message that it quotes. Left to compete, short notes would outrank whole messages."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from remory.search.selection import Mask
from remory.search.vector_table import Slots
from remory.store import extracted_facts
from remory.store.database import Connection

_JUST = 0.001

_Scores = NDArray[np.floating]


class NoteKeys:
    """The shortlisted notes whose messages may be found too, each with its latest such message."""

    def __init__(
        self, connection: Connection, shortlist: Slots, searchable: Mask, score: Callable[[Slots], _Scores]
    ) -> None:
        self._connection, self._searchable = connection, searchable
        self.notes, self.messages = self._pairs(shortlist)
        self._leads = score(self.notes) - score(self.messages)

    def _pairs(self, slots: Slots) -> Slots:
        saying = extracted_facts.messages_saying(self._connection, slots.tolist())
        latest = {note: next((each for each in own if self._searchable[each]), 0) for note, own in saying.items()}
        return np.array([pair for pair in latest.items() if pair[1]], np.intp).reshape(-1, 2).T

    def without_others(self, slots: Slots) -> Slots:
        """Drops the notes from memories that join the shortlist late, where their messages can stand for them."""
        return np.setdiff1d(slots, self._pairs(slots)[0])

    def gains(self, slots: Slots) -> _Scores:
        """How much better than each of the sorted memories its best note matches."""
        gains = np.zeros(len(slots))
        np.maximum.at(gains, slots.searchsorted(self.messages), self._leads)
        return gains

    def losses(self, slots: Slots, scores: _Scores) -> _Scores:
        """What puts each note no higher than beside its message: just ahead of it, if it matches better."""
        notes, messages = slots.searchsorted(self.notes), slots.searchsorted(self.messages)
        losses = np.zeros(len(slots))
        losses[notes] = (scores[notes] - scores[messages] - np.where(self._leads > 0, _JUST, -_JUST)).clip(0)
        return losses
