"""Prompts are files: the built-in ones, and those of the same name that the owner puts in the data folder."""

from dataclasses import dataclass
from pathlib import Path
from string import Template

from remory.phrase import Phrase
from remory.text.decoding import NotText, decode

BUILT_IN = Path(__file__).parent / "prompts"

_LARGEST_FILE = 100_000


@dataclass(frozen=True)
class Prompt:
    name: str
    template: str
    """The one in force."""
    placeholders: list[str]
    built_in: Path
    override: Path
    is_overridden: bool = False
    problem: str | None = None
    """Why the owner's file is passed over."""


def load_prompt(name: str, data_folder: Path) -> Prompt:
    """Returns a prompt, with the owner's template if there is a usable one."""
    built_in, override = BUILT_IN / f"{name}.md", data_folder / "prompts" / f"{name}.md"
    template = built_in.read_text(encoding="utf-8")
    placeholders = Template(split_prompt(template)[2]).get_identifiers()
    try:
        own = _read_override(override, placeholders)
    except FileNotFoundError:
        return Prompt(name, template, placeholders, built_in, override)
    except (OSError, ValueError) as error:
        reason = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else error
        problem = Phrase(
            "The prompt {override} {reason}, so the built-in one is used.", override=override, reason=reason
        )
        return Prompt(name, template, placeholders, built_in, override, problem=problem)
    return Prompt(name, own, placeholders, built_in, override, is_overridden=True)


def split_prompt(template: str) -> tuple[str, list[tuple[str, str]], str]:
    """Returns a prompt's instructions, its examples, and the rest, which takes the material.

    Lines of `---` part them, and in an example `=> ` begins the answer. A prompt without examples is all rest.
    """
    instructions, *parts = template.strip().split("\n---\n")
    examples = [(given, answer) for given, mark, answer in (part.partition("\n=> ") for part in parts[:-1]) if mark]
    return (instructions, examples, parts[-1]) if 0 < len(examples) == len(parts) - 1 else ("", [], template)


def all_prompts(data_folder: Path) -> list[Prompt]:
    return [load_prompt(file.stem, data_folder) for file in sorted(BUILT_IN.glob("*.md"))]


def _read_override(path: Path, placeholders: list[str]) -> str:
    if path.exists() and not path.is_file():
        raise ValueError("is not a file")
    with path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise ValueError(f"has more than {_LARGEST_FILE:,} bytes")
    try:
        text, _ = decode(content)
    except NotText as error:
        raise ValueError(f"is {error}") from None
    if not (text := text.replace("\r\n", "\n").replace("\r", "\n")).strip():
        raise ValueError("is empty")
    if missing := [
        f"${name}" for name in placeholders if name not in Template(split_prompt(text)[2]).get_identifiers()
    ]:
        raise ValueError(f"lacks {' and '.join(missing)}")
    return text
