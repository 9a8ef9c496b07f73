"""The models for someone who need not know their names: what each is for, and a button to download it."""

from remory.operations.models import ModelList
from remory_desktop.settings.models import Models


class Downloads(Models):
    def _show(self, listed: ModelList) -> None:
        # The reader comes with the search model, so a second button would only seem to double the download.
        is_bare = all(model.source == "catalogue" for model in listed.models if model.role == "embedder")
        left_out = ("reranker", "reader") if is_bare else ("reranker",)
        everyday = [model for model in listed.models if model.role not in left_out]
        super()._show(listed.model_copy(update={"models": everyday}))
        for row, model in zip(self.rows.values(), everyday, strict=True):
            row.file.hide()
            row.endpoint.hide()
            if not model.activity:  # it says how far a download has come, and otherwise names a file
                row.facts.clear()
            row.facts.setVisible(bool(model.activity))
