"""Asking a question."""

from typing import Annotated

import typer

from remory.base.limits import MAX_REQUEST_BYTES
from remory.cli.input import required_text
from remory.cli.invocation import Invocation
from remory.cli.output import plain, say, short, warn
from remory.cli.section import Section
from remory.operations.ask import Ask, Quote, Reply

section = Section("Search")


@section.command("ask", Ask, "remory ask when is the rent due", "remory ask which hotel did we like --no-write")
def ask(
    cli: Invocation,
    question: Annotated[list[str] | None, typer.Argument(help="Read from standard input if left out, or -.")] = None,
    **options: object,
) -> None:
    """Answer a question in a sentence, with its source and date."""
    request = cli.request(Ask, question=required_text(question, "question", limit=MAX_REQUEST_BYTES), **options)
    cli.catch_up()
    cli.show(cli.run(request), _show_reply)


def _show_reply(reply: Reply) -> None:
    if reply.written:
        say((reply.written, "bold"), "\n")
    elif reply.unsure:
        say(("No sure answer. This is the closest:", "dim"))
    elif not reply.quotes:
        say("Remory has nothing on that.")
    for number, quote in enumerate(reply.quotes, 1):
        if number > 1:
            say()
        say(f"[{number}] {quote.text}" if reply.written else (quote.text, "bold" if number == 1 else ""))
        say(("  " + _source(quote) + "  ", "dim"), short(quote.id))
    if reply.notice:
        warn(reply.notice)


def _source(quote: Quote) -> str:
    title = f"{quote.title}, page {quote.page}" if quote.page else quote.title
    speaker = quote.speaker and f"{quote.speaker}, in a conversation"
    origin = "Your note" if quote.origin == "owner" else quote.origin
    scope = quote.scope if quote.scope != "global" else None
    return " · ".join(filter(None, (title or speaker or origin, plain(quote.time), scope, quote.disputed * "disputed")))
