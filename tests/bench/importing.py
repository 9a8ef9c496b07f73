"""The memory that importing a huge transcript adds, and how the time grows with the input.

python -m tests.bench.importing [--megabytes 160] [--notes 5000]
"""

import argparse
import json
import random
import string

from tests.bench.harness import home_in, measured, scratch_folder, serve
from tests.features.transfer.imports.files import chatgpt_conversation, claude_code_line, tool_result

LONGEST_LINE = 10 << 20
SPEECH_SHARE = 0.1  # the rest of an agent's transcript is tool traffic


class Prose:
    """Invented words, a few of them common and most of them rare."""

    def __init__(self):
        self.chance = random.Random(0)
        letters = string.ascii_lowercase
        self.words = ["".join(self.chance.choices(letters, k=self.chance.randint(3, 9))) for _ in range(30_000)]

    def __call__(self, length):
        return " ".join(self.words[int(len(self.words) ** self.chance.random()) - 1] for _ in range(length))


def write_transcript(path, size):
    """Its one long line grows with it, to 10 MB in 160."""
    prose = Prose()
    with path.open("w") as file:
        file.write(claude_code_line(0, tool_result(min(LONGEST_LINE, size // 16))))
        number = 0
        while file.tell() < size:
            said = claude_code_line(number := number + 2, prose(60))
            file.write(said + claude_code_line(number + 1, tool_result(int(len(said) / SPEECH_SHARE))))


def write_export(path, size):
    prose = Prose()
    with path.open("w") as file:
        file.write("[")
        while file.tell() < size:
            file.write(json.dumps(chatgpt_conversation(str(file.tell()), *(prose(150) for _ in range(10)))) + ",")
        file.write(json.dumps(chatgpt_conversation("last", prose(5))) + "]")


def write_notes(folder, count):
    prose = Prose()
    folder.mkdir()
    for number in range(count):
        marks = f"#{prose(1)} #everywhere [[note {prose.chance.randrange(count)}]] [[note 0]]"
        (folder / f"note {number}.md").write_text(f"# {prose(3)}\n{prose(80)} {marks}\n## {prose(2)}\n{prose(80)}\n")


def measure(scratch, name, write, size):
    source = scratch / f"{name}-{size}"
    write(source, size)
    with serve(home_in(scratch / f"{name}-{size}-vault", models=False)) as api:
        return measured(api, "import", path=str(source))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=160, help="the transcript's size; the export's is a quarter")
    parser.add_argument("--notes", type=int, default=5000)
    options = parser.parse_args()
    inputs = {
        "transcript": (write_transcript, options.megabytes * 10**6),
        "export": (write_export, options.megabytes * 10**6 // 4),
        "notes": (write_notes, options.notes),
    }
    with scratch_folder() as scratch:
        for name, (write, size) in inputs.items():
            tenth, _, _ = measure(scratch, name, write, size // 10)
            seconds, added, report = measure(scratch, name, write, size)
            print(
                f"{name}, {report['bytes_total'] / 1e6:.0f} MB, {report['added']:,} memories: adds {added:.0f} MB; "
                f"whole / a tenth {seconds:.1f} / {tenth:.1f} s = {seconds / tenth:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
