"""The owner's own questions."""

from datetime import datetime

from pydantic import Field

from remory.operations.base import Explained, Operation, Result
from remory.operations.fields import Kind, RequiredQuery


class Quote(Result):
    id: str
    text: str = Field(description="The memory's sentence that answers, or all of a short one")
    time: datetime
    kind: Kind
    scope: str
    origin: str
    title: str | None = Field(None, description="Of its document or conversation")
    page: str | None = None
    speaker: str | None = Field(None, description="A name or a role, if it was said in a conversation")
    disputed: bool = False


class Reply(Explained):
    quotes: list[Quote] = Field(description="The best first. Empty if nothing answers")
    unsure: bool = Field(False, description="The one quote is only the closest, and may not answer")
    written: str | None = Field(None, description="The chat model's answer, in which [1] cites the first quote")
    can_write: bool = Field(False, description="With `write` off: a chat model might answer if it were on")
    notice: str | None = Field(None, description="Why this answer is weaker than it could be")


class Ask(Operation[Reply], name="ask"):
    """Answer a question from the memories, the private ones too, with each source. It is not logged as a read."""

    question: RequiredQuery = Field(description="A #tag in it keeps to the memories with that tag")
    write: bool = Field(True, description="Also ask the chat model, if there is one")
