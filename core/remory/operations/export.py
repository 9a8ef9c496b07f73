"""Exports and views."""

from pydantic import Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Id, Scope
from remory.operations.imports import FullPath


class Exported(Result):
    path: str
    size: int
    memories: int
    versions: int = Field(description="Earlier states of those memories")
    links: int
    kept_secrets: int = Field(description="Memories that are or once were private. They are in the file")


class Export(Operation[Exported], name="export"):
    """Write memories with their versions and links to a JSON Lines file that import reads back. The file is not
    encrypted. It holds no settings and no tokens."""

    path: FullPath = Field(description="A file, or a folder to put it in. Only an earlier export is replaced")
    scope: Scope | None = Field(None, description="Only this scope")


class Markdown(Result):
    id: str
    text: str


class ExportMemory(Operation[Markdown], name="export_memory", access=Access.READ):
    """Give one memory as Markdown, with its fields as front matter and its links."""

    id: Id


class MarkdownExported(Result):
    path: str
    files: int
    memories: int
    private: int = Field(description="Private memories: in the export if they were asked for, and else left out")


class ExportMarkdown(Operation[MarkdownExported], name="export_markdown"):
    """Write every current memory, document and conversation in full as Markdown for people to read, to a new folder.
    It is not encrypted."""

    path: FullPath = Field(description="The folder in which the new one is made")
    scope: Scope | None = Field(None, description="Only this scope")
    private: bool = Field(False, description="Include private memories, in a folder of their own")


class ViewsExported(Result):
    path: str
    files: list[str]


class ExportViews(Operation[ViewsExported], name="export_views"):
    """Write Markdown views of the current memories to a folder: index, decisions, procedures, handoffs, profiles,
    insights and links. The same memories give the same files."""

    path: FullPath = Field(description="A folder, which is made if need be")
    scope: Scope | None = Field(None, description="Only this scope")
