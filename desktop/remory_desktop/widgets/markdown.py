"""Markdown as Qt's rich text, or as plain words. Raw HTML stays text, and an image becomes its description."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

NOTE_SCHEME = "note:"
"""Starts the address of a link to another note."""
PIECE_CHARACTERS = 3000

_PIECE_LINES = 60
_WEB = re.compile(r"https?://[^/\s]|mailto:", re.IGNORECASE)
_NOTE_PATH = re.compile(r"(?!//)[^:#]+\.(?:md|markdown|txt)(?:#.*)?|#.+", re.IGNORECASE)
_WIKILINK = re.compile(r"!?\[\[([^\[\]|\n]{1,300}?)(?:\\?\|([^\[\]\n]{0,300}))?\]\]")
# CommonMark leaves these as text. Bold that ends in a Chinese colon or stop is among them.
_IN_TEXT = re.compile(
    r"(?P<address>https?://(?:[^\s<>()\"\u3000-\u303f\uff00-\uffef]|\([^\s()]*\))+(?<![.,;:!?']))"
    r"|\*\*(?P<strong>[^*\s][^*]*[\u2018-\u201d\u3000-\u303f\uff00-\uffef]|[\u2018-\u201d\u3000-\u303f][^*]+)\*\*"
    r"|(?<![\w=])==(?P<marked>[^=\s][^=]*(?<!\s))==(?![\w=])"
)
_OPENING_MARK = re.compile(r"\[(?:(?P<open> )|(?P<done>[xX])|!(?P<callout>\w+))\][+-]?(?: |$)")
_PROPERTIES = re.compile(r"---\n([^\s#].{0,2000}?)\n---(?:\n|$)", re.DOTALL)
_FENCE = re.compile(r" *(`{3,}(?=[^`]*$)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+$")
_TOO_WIDE = re.compile(r"^\|?(?: *+:?-++:? *+\|){16}", re.MULTILINE)
_DEFINITION = re.compile(r"^(\[[^\[\]\n]{1,100}\]): +\S+.*$", re.MULTILINE)
_PICTURE = re.compile(r"(\[)?!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])(?(1)\](?:\([^()]*\)|\[[^\[\]]*\]))")
_WRAPPED_AT = 60
_LABEL = re.compile(r"\[[^\[\]\n]{1,100}\]")


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": NOTE_SCHEME + quote(found[1]), "wiki": 1}
        state.push("text", "", 0).content = found[2] or found[1].strip("#").replace("#", " › ")
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.inline.ruler.before("link", "wikilink", _wikilink)


def is_web_address(address: str) -> bool:
    """Whether it is safe to hand to the desktop: http, https or mailto."""
    return bool(_WEB.match(address))


def as_html(markdown: str) -> str:
    """Returns rich text that names no resource, and links only to the web and to notes."""
    if _cost(markdown) > 4 * PIECE_CHARACTERS or _has_many_open_brackets(markdown) or _TOO_WIDE.search(markdown):
        return as_verbatim_html(markdown)
    parts, quotes = [], 0
    if properties := _PROPERTIES.match(markdown):
        lines = [Token("text", "", 0, content=properties[1])]
        if "[[" in properties[1]:
            lines = _PARSER.parseInline(properties[1])[0].children or []
        parts.append(f'<p class="aside">{_inline(lines)}</p>')
        markdown = markdown[properties.end() :]
    for token in _PARSER.parse(markdown):
        if token.type == "inline":
            parts.append(_inline(token.children or []))
        elif token.type in ("fence", "code_block"):
            parts.append(_boxed("code", f"<pre>{html.escape(token.content.rstrip())}</pre>") + "</td></tr></table>")
        elif token.tag == "blockquote":
            # Only the outermost is a table, since each within another doubles Qt's work.
            quotes += token.nesting
            if token.nesting > 0:
                parts.append(_boxed("quote", "") if quotes == 1 else "<blockquote>")
            else:
                parts.append("</blockquote>" if quotes else "</td></tr></table>")
        elif token.nesting < 0 and not token.hidden:
            parts.append(f"</{token.tag}>")
        elif not token.hidden:
            start = f' start="{token.attrs["start"]}"' if "start" in token.attrs else ""
            parts.append(f'<{token.tag}{start} class="own">')
    tasks = "".join(parts).replace('<li class="own">☐ ', '<li class="unchecked">')
    return tasks.replace('<li class="own">☑ ', '<li class="checked">')


def as_verbatim_html(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>'


def as_plain_text(markdown: str) -> str:
    """Returns the words without their markup, a line to a block."""
    if _has_many_open_brackets(markdown):
        return markdown
    if properties := _PROPERTIES.match(markdown):
        markdown = markdown[properties.end() :] or properties[1]
    lines = [
        html.unescape(re.sub("<[^>]*>", "", _inline(token.children).replace("<br>", "\n")))
        if token.children
        else token.content.strip()
        for token in _PARSER.parse(_PICTURE.sub("", markdown))
        if token.content
    ]
    return "\n".join(lines) or markdown


def link_definitions(texts: Iterable[str]) -> dict[str, str]:
    """Returns the lines such as `[docs]: https://example.com`, by their label."""
    return {found[1].lower(): found[0] for text in texts if "]: " in text for found in _DEFINITION.finditer(text)}


def pieces(markdown: str, definitions: Mapping[str, str]) -> list[str]:
    """Cuts a text into pieces that are quick to lay out and that read alone, between paragraphs where it can."""

    def with_definitions(piece: str) -> str:
        used = definitions.keys() & set(_LABEL.findall(piece.lower())) if definitions else ()
        start = properties.end() if (properties := _PROPERTIES.match(piece)) else 0
        return piece[:start] + "\n\n".join([*(definitions[label] for label in sorted(used)), piece[start:]])

    is_short = _cost(markdown) <= PIECE_CHARACTERS and markdown.count("\n") <= _PIECE_LINES
    return [with_definitions(piece) for piece in ([markdown] if is_short else _cut(markdown))]


def _cost(markdown: str) -> int:
    """Returns about how many plain characters would take as long to parse and lay out."""
    return len(markdown) + 10 * sum(map(markdown.count, "[>")) + 20 * markdown.count("|")


def _has_many_open_brackets(markdown: str) -> bool:
    """Whether the parser would try each as the start of a link, again and again."""
    return markdown.count("[") - markdown.count("]") > 30


def _cut(markdown: str) -> Iterator[str]:
    held: list[str] = []
    size, fence, table_head = 0, "", list[str]()
    for line in _lines(markdown):
        share = max(size / PIECE_CHARACTERS, len(held) / _PIECE_LINES)
        starts_block = bool(held) and not held[-1].strip() and not fence and not line.startswith((" ", "\t"))
        if share > 1 or (share > 0.5 and starts_block):
            yield "\n".join(held)
            held = [fence] if fence else [*table_head]
            size = 0
        if (mark := _FENCE.match(line)) and (not fence or line.strip().startswith(fence)):
            fence = "" if fence else mark[1]
        if "|" not in line:
            table_head = []
        elif held and not fence and _TABLE_RULE.match(line):
            table_head = [held[-1], line]
        held.append(line)
        size += _cost(line)
    yield "\n".join(held)


def _lines(text: str) -> Iterator[str]:
    """Yields the lines, an overlong one in parts that end after a sentence or a word."""
    for line in text.splitlines():
        start = 0
        while len(line) - start > PIECE_CHARACTERS:
            half, limit = start + PIECE_CHARACTERS // 2, start + PIECE_CHARACTERS
            end = next((at + 1 for mark in (". ", "。", " ") if (at := line.rfind(mark, half, limit)) >= 0), limit)
            yield line[start:end]
            start = end
        yield line[start:]


def _boxed(kind: str, content: str) -> str:
    # Qt pads and borders only a table's cells.
    return f'<table class="box" width="100%" cellspacing="0"><tr><td class="{kind}">{content}'


def _inline(tokens: Sequence[Token]) -> str:
    parts, closers, line = [], [], 0
    for number, token in enumerate(tokens):
        line += len(token.content)
        if token.nesting > 0:
            opener, closer = _tags(token, tokens[number + 1].content)
            parts.append(opener)
            closers.append(closer)
        elif token.nesting < 0:
            parts.append(closers.pop())
        elif token.type == "code_inline":
            parts.append(f"<code>{html.escape(token.content)}</code>")
        elif token.type == "image":
            source = str(token.attrs["src"])
            name = html.escape(f"[{token.content or unquote(source.rpartition('/')[2])[:60]}]")
            parts.append(_anchor(source, name) if is_web_address(source) and "</a>" not in closers else name)
        elif token.type in ("softbreak", "hardbreak"):
            # A sentence that was wrapped by hand flows on. Other lines break where they were broken.
            following = "".join(each.content[:1] for each in tokens[number + 1 : number + 2])
            is_wrapped = line >= _WRAPPED_AT and following.islower()
            parts.append(" " if is_wrapped and token.type == "softbreak" else "<br>")
            line = 0
        else:
            parts.append(html.escape(token.content) if "</a>" in closers else _text(token.content, number == 0))
    return "".join(parts)


def _tags(token: Token, content: str) -> tuple[str, str]:
    if token.type == "link_open":
        address = str(token.attrs["href"])
        if _NOTE_PATH.fullmatch(address):
            address = NOTE_SCHEME + quote(unquote(address))
        elif not (is_web_address(address) or "wiki" in token.attrs):
            return "", ""
        return f'<a href="{html.escape(address)}">', "</a>"
    if token.markup == "__" and content.isidentifier():  # such as __init__.py
        return "__", "__"
    return f"<{token.tag}>", f"</{token.tag}>"


def _text(text: str, is_first: bool) -> str:
    parts, done = [], 0
    if is_first and (mark := _OPENING_MARK.match(text)):
        parts.append("☐ " if mark["open"] else "☑ " if mark["done"] else f"<b>{mark['callout'].capitalize()}</b> ")
        done = mark.end()
    for found in _IN_TEXT.finditer(text, done):
        inner = html.escape(found[found.lastgroup or 0])
        parts.append(html.escape(text[done : found.start()]))
        parts.append(_anchor(found[0], inner) if found["address"] else f"<b>{inner}</b>")
        done = found.end()
    return "".join([*parts, html.escape(text[done:])]).replace("\n", "<br>")


def _anchor(address: str, inner: str) -> str:
    return f'<a href="{html.escape(address)}">{inner}</a>'
