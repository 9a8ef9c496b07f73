"""The manual against itself, and against the tables of commands and settings."""

import fnmatch
import re
from functools import cache

import typer
from markdown_it import MarkdownIt

from remory.cli.app import app
from remory.engine.features import FEATURES
from tests.support import reference

DOCS = reference.DOCS
README = DOCS.parent / "README.md"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]
# These two also quote other systems' options and settings.
OWN_PAGES = [page for page in PAGES if page.name not in ("other-tools.md", "dialects.md")]

ROOT = typer.main.get_command(app)
OPTIONS = {
    name: {"--help", *(option for each in command.params for option in (*each.opts, *each.secondary_opts))}
    for name, command in reference.leaves(ROOT)
}


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page, *types):
    return [span for block in blocks(page) for span in block.children or () if span.type in types]


def anchors(page):
    """As GitHub makes them."""
    tokens = blocks(page)
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


def quoted(page):
    return [span.content for span in spans(page, "code_inline")]


def command_lines(page):
    examples = [block.content for block in blocks(page) if block.type == "fence" and block.info in ("sh", "console")]
    unquoted = (re.sub(r'"[^"\n]*"', "TEXT", text) for text in (*quoted(page), *examples))
    return [line for text in unquoted for line in re.findall(r"(?m)(?:^|[$|] |`)remory ([a-z][^\n`<>|#]*)", text)]


def is_offered(line):
    words = line.split()
    name = " ".join(words[:2]) if " ".join(words[:2]) in OPTIONS else words[0]
    if name not in OPTIONS:
        return len(words) == 1 and name in ROOT.commands  # a group, named by itself
    return {word for word in words if word.startswith("--")} <= OPTIONS[name]


def test_the_reference_is_that_of_todays_tables():
    stale = [path.name for path, text in reference.pages().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run python -m tests.support.reference"


def test_every_page_is_listed():
    indexes = (README, DOCS / "maintainers" / "README.md")
    listed = {page.parent / span.attrs["href"] for page in indexes for span in spans(page, "link_open")}
    assert [page.name for page in DOCS.rglob("*.md") if page not in listed] == []


def test_every_link_and_anchor_resolves():
    links = [
        (page, span.attrs.get("href") or span.attrs["src"])
        for page in (*PAGES, README.with_name("CHANGELOG.md"))
        for span in spans(page, "link_open", "image")
    ]
    assert len(links) > 100
    assert [(page.name, link) for page, link in links if "://" not in link and not resolves(page, link)] == []
    assert not any(resolves(README, link) for link in ("docs/absent.md", "docs/recall.md#absent", "#absent"))


def test_every_command_that_is_shown_exists_with_its_options():
    lines = [(page.name, line) for page in PAGES for line in command_lines(page)]
    assert len(lines) > 100
    assert [(page, line) for page, line in lines if not is_offered(line)] == []
    assert not any(map(is_offered, ("distill", "recall --wing", "capture start")))


def test_every_option_that_is_named_alone_belongs_to_a_command():
    named = [(page.name, text.split()[0]) for page in OWN_PAGES for text in quoted(page) if re.match(r"--\w", text)]
    offered = set().union(*OPTIONS.values())
    assert len(named) > 100
    assert [(page, option) for page, option in named if option not in offered] == []


def test_every_setting_that_is_named_exists():
    groups = "|".join({key.partition(".")[0] for key in FEATURES.settings})
    key = re.compile(rf"({groups})\.(?!(py|md|json)$)[\w.*-]+")
    named = [(page.name, text) for page in OWN_PAGES for text in quoted(page) if key.fullmatch(text)]
    assert len(named) > 100
    assert [(page, text) for page, text in named if not fnmatch.filter(FEATURES.settings, text)] == []
