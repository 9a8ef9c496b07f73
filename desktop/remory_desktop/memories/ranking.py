"""The section that says why a search put a memory where it did."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from remory.operations.recall import Hit
from remory_desktop.engine.session import Session
from remory_desktop.memories.section import Section
from remory_desktop.widgets.cards import Progress
from remory_desktop.widgets.controls import Label

_SMALLEST_SHARE = 0.005


class Ranking(Section):
    """Shows each signal's share of a hit's rank. It loads nothing: the search gave the parts."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, self.tr("Why it ranked"))

    def show_hit(self, hit: Hit | None) -> None:
        self.show_found(hit and (round(hit.score, 2), self._shares(hit)))
        self.setVisible(hit is not None)

    def fill(self, found: tuple[float, list[tuple[str, float]]]) -> None:
        score, shares = found
        verdict = self.tr("Probably relevant: {score:.0%}") if score >= 0.5 else self.tr("A weak match: {score:.0%}")
        self.add_note(verdict.format(score=score))
        if not shares:
            self.add_note(self.tr("It comes with a memory that it contradicts, or that it replaced."))
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(10)
        grid.setColumnStretch(1, 1)
        self.body.addLayout(grid)
        for row, (name, share) in enumerate(shares):
            bar = Progress(name)
            grid.addWidget(Label(name), row, 0)
            grid.addWidget(bar, row, 1)
            grid.addWidget(Label(f"{share:+.0%}", role="muted"), row, 2, Qt.AlignmentFlag.AlignRight)
            bar.show_share(round(max(share, 0) * 100), 100)

    def _shares(self, hit: Hit) -> list[tuple[str, float]]:
        """Returns each signal's share of all that counted for the hit. Signals that mean the same to a person are added
        up."""
        names = {
            self.tr("Matching words"): ("keyword", "all_words"),
            self.tr("Similar meaning"): ("vector",),
            self.tr("Its path or keyword"): ("exact",),
            self.tr("Who said it"): ("speaker", "role"),
            self.tr("When it happened"): ("date", "when"),
            self.tr("The turns around it"): ("neighbours", "answer"),
            self.tr("Like the best matches"): ("bridge", "likeness"),
            self.tr("Its importance"): ("importance", "confidence", "priority"),
            self.tr("Recent, or in use"): ("recency", "strength"),
        }
        sums: Counter[str] = Counter()
        for signal, part in (hit.explain or {}).items():
            # A memory with no turns around it gets this part for its own words.
            counted = "keyword" if signal == "neighbours" and hit.kind != "message" else signal
            name = next((name for name, signals in names.items() if counted in signals), signal)
            sums[name] += round(part * 1000)
        whole = sum(part for part in sums.values() if part > 0) or 1
        return [
            (name, round(part / whole, 2)) for name, part in sums.most_common() if abs(part) > whole * _SMALLEST_SHARE
        ]
