"""The models for someone who need not know their names: what each is for, and a button to download it."""

from remory.operations.models import ModelList
from remory_desktop.settings.models import Models


class Downloads(Models):
    def _show(self, listed: ModelList) -> None:
        everyday = [model for model in listed.models if model.role != "reranker"]
        super()._show(listed.model_copy(update={"models": everyday}))
        for row, model in zip(self.rows.values(), everyday, strict=True):
            row.file.hide()
            row.endpoint.hide()
            if not model.activity:  # it says how far a download has come, and otherwise names a file
                row.facts.clear()
            row.facts.setVisible(bool(model.activity))
