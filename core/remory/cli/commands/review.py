"""Questions for the owner, and their answers."""

import sys
from typing import Annotated

import typer

from remory.base.limits import MAX_TEXT_BYTES
from remory.cli import prompts
from remory.cli.input import argument_text, text_or_stdin
from remory.cli.invocation import Invocation
from remory.cli.output import counted, note, plain, say, short, undo_hint, warn
from remory.cli.section import Section
from remory.errors import Conflict, InvalidInput, NotFound
from remory.operations.history import Undo
from remory.operations.review import Answer, Answered, Question, Questions, Review, Skip, Snooze

section = Section("Mind")

QuestionId = Annotated[str, typer.Argument(metavar="ID", help="A question's id, or its first 4 or more characters.")]

_CATCH_UP_SECONDS = 30
_KEYS = "a number, or type what is right; s skips, z snoozes for a week, u undoes, q quits"


@section.command("review", Review, "remory review", "remory review --list --kind conflict")
def review(
    cli: Invocation,
    as_list: Annotated[bool, typer.Option("--list", help="Only list them, also at a terminal.")] = False,
    **options: object,
) -> None:
    """Go through Remory's questions: conflicts, duplicates, weak and fading memories, gaps and proposals."""
    request = cli.request(Review, **options)
    if not cli.engine_is_running:
        cli.run(Review(limit=1))  # opens the vault
        if cli.wait_for_jobs(_CATCH_UP_SECONDS).pending_jobs:
            warn("Some memories have not been examined yet.", "`remory status --wait` does the rest.")
    if as_list or cli.as_json or not (prompts.can_confirm() and sys.stdout.isatty()):
        cli.show(cli.run(request), _show_list)
    else:
        _Interview(cli, request).run()


def _show_list(questions: Questions) -> None:
    for item in questions.items:
        state = item.answer or (item.status if item.status != "pending" else None)
        say(short(item.id), ("  " + "  ".join(filter(None, (item.kind, item.scope, state))), "dim"))
        say("  ", item.question)
        for memory in item.memories:
            say("    ", short(memory.id), (f"  {plain(memory.time)}  {memory.origin}  ", "dim"), memory.text)
        say(("  " + " | ".join(option.id for option in item.options), "green"))
    if not questions.items:
        note("There are no questions.")
    elif questions.total > len(questions.items):
        note((f"{counted(questions.total - len(questions.items), 'more question')}: raise --limit", "dim"))
    if questions.held:
        note((f"{questions.held:,} snoozed or over the cap: --held", "dim"))


class _Interview:
    """Asks one question at a time. It reads the list afresh each time, since an answer may settle others too."""

    def __init__(self, cli: Invocation, request: Review) -> None:
        self._cli = cli
        self._request = request.model_copy(update={"limit": 1000})
        self._limit = request.limit if "limit" in request.model_fields_set else sys.maxsize
        self._seen: list[str] = []
        self._answered: list[tuple[str, str]] = []
        self._again: str | None = None

    def run(self) -> None:
        while len(self._seen) < self._limit and (waiting := self._waiting()):
            if not self._ask(waiting[0], len(waiting)):
                return
        say("That is all." if self._seen else "There are no questions.")

    def _waiting(self) -> list[Question]:
        unseen = [item for item in self._cli.run(self._request).items if item.id not in self._seen]
        return sorted((item for item in unseen if item.status == "pending"), key=lambda item: item.id != self._again)

    def _ask(self, item: Question, waiting: int) -> bool:
        """Shows a question and acts on the reply. Returns False to stop."""
        say()
        say(short(item.id), (f"  {item.kind}  {item.scope}  ({waiting} left)", "dim"))
        say((item.question, "bold"))
        for number, option in enumerate(item.options, 1):
            say((f"  {number}", "green"), f"  {option.label}")
        while (typed := _read_line(f"({_KEYS})\n> " if not self._seen else "> ")) not in (None, "q"):
            try:
                self._act(item, typed or "s")
            except InvalidInput as error:
                warn(error.message, f"Type {_KEYS}.")
                continue
            except (Conflict, NotFound) as error:
                warn(error.message, error.hint)
                if typed == "u":
                    continue
                self._seen.append(item.id)
            return True
        return False

    def _act(self, item: Question, typed: str) -> None:
        if typed == "u":
            self._undo()
            return
        if typed == "s":
            self._cli.call(Skip, id=item.id)
        elif typed == "z":
            self._cli.call(Snooze, id=item.id)
        else:
            answered = self._cli.call(Answer, id=item.id, **_reply(item, typed))
            self._cli.show(answered, _show_answer)
            self._answered.append((item.id, answered.batch))
        self._seen.append(item.id)

    def _undo(self) -> None:
        if not self._answered:
            raise InvalidInput("There is no answer to undo.")
        self._again, batch = self._answered.pop()
        self._cli.call(Undo, batch=batch)
        self._seen.remove(self._again)
        say("Undone.")


def _reply(item: Question, typed: str) -> dict[str, str | None]:
    by_number = {str(number): option for number, option in enumerate(item.options, 1)}
    if option := by_number.get(typed):
        return {"option": option.id, "text": _read_line("Your answer: ") or None if option.needs_text else None}
    # A slip of the finger must not become a memory.
    if len(typed) <= 2 and typed.isascii() and typed.lower() not in ("y", "n", "no", "ok"):
        raise InvalidInput("{typed} is not one of the choices.", typed=typed)
    return {"text": typed}


def _read_line(prompt: str) -> str | None:
    """Returns the next line of input, or None at its end."""
    print(prompt, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return argument_text(line).strip() if line else None


def _show_answer(answered: Answered) -> None:
    made = [span for id in answered.created for span in (", stored ", short(id))]
    say(f"Answered: {answered.option}", *made, undo_hint(answered.batch))


@section.command("answer", Answer, "remory answer 3fa2 keep_new", 'remory answer 3fa2 --text "I live in York"')
def answer(
    cli: Invocation,
    id: QuestionId,
    option: Annotated[str | None, typer.Argument(help="One of the question's options, such as keep_new.")] = None,
    text: Annotated[str | None, typer.Option(help="What is right, in full; - reads it.")] = None,
    **options: object,
) -> None:
    """Answer a question, by an option or in your own words."""
    text = text and text_or_stdin(text, limit=MAX_TEXT_BYTES)
    cli.show(cli.call(Answer, id=id, option=option, text=text, **options), _show_answer)


@section.command("skip", Skip)
def skip(cli: Invocation, id: QuestionId) -> None:
    """Move a question to the end of the list."""
    cli.show(cli.call(Skip, id=id), lambda result: say("Moved ", short(result.id), " to the end."))


@section.command("snooze", Snooze, "remory snooze 3fa2 --days 30")
def snooze(
    cli: Invocation,
    id: QuestionId,
    days: Annotated[float | None, typer.Option(metavar="N", help="Default 7; 0 shows it again.")] = None,
) -> None:
    """Hide a question for a while."""
    result = cli.call(Snooze, id=id, days=days)
    until = f" is hidden until {plain(result.snoozed_until)}." if result.snoozed_until else " is shown again."
    cli.show(result, lambda _: say(short(result.id), until))
