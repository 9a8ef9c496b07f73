"""How well passwords are masked: `python -m tests.bench.masking [--errors] [--set NAME] [PATH ...]`.

Each PATH is a text file, a JSON file or a folder of documents. Every mask in them is printed, to be judged.
"""

import argparse
import json
import time
from pathlib import Path

from remory.masking import mask
from remory.masking.secrets import mask_chosen

SETS = Path(__file__).parent / "data" / "passwords"


def read_set(name):
    """Returns (line, password) pairs, each form with two of the set's passwords, and the harmless lines."""
    parts = {}
    for line in (SETS / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line in ("[passwords]", "[secret]", "[harmless]"):
            part = parts[line[1:-1]] = []
        else:
            part.append(line.replace("⏎", "\n").replace("⇥", "\t"))
    passwords = parts["passwords"]
    pairs = [
        (form, passwords[(at + step) % len(passwords)]) for at, form in enumerate(parts["secret"]) for step in (0, 5)
    ]
    return [(form.replace("§", password), password) for form, password in pairs], parts["harmless"]


def errors(name):
    """Returns the lines that still show the start or the end of their password, and the harmless ones that changed."""
    secrets, harmless = read_set(name)
    missed = [line for line, password in secrets if password[:4] in mask(line) or password[-4:] in mask(line)]
    return missed, [line for line in harmless if mask(line) != line]


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def texts_in(path):
    if path.is_dir():
        files = (each for each in sorted(path.rglob("*")) if each.suffix in (".md", ".rst") or each.name == "METADATA")
        return [each.read_text(encoding="utf-8", errors="replace") for each in files if each.is_file()]
    text = path.read_text(encoding="utf-8")
    return list(strings_in(json.loads(text))) if path.suffix == ".json" else [text]


def print_masks(path):
    texts, found = texts_in(path), []
    for text in texts:
        mask_chosen(text, lambda secret, kind, text=text: found.append((text, secret)))
    start = time.process_time()
    for text in texts:
        mask(text)
    seconds, size = time.process_time() - start, sum(map(len, texts))
    lines = sum(text.count("\n") + 1 for text in texts)
    print(f"{path}: {len(found)} masks in {lines:,} lines, {size / 1e6:.1f} MB, {size / 1e6 / seconds:.1f} MB/s")
    for text, secret in found:
        at = text.find(secret)
        print(f"    {text[max(at - 50, 0) : at]!r} {secret[:40]!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--set", action="append", choices=("development", "held_out"))
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.set or ("development", "held_out"):
        (secrets, harmless), (missed, spoilt) = read_set(name), errors(name)
        print(f"{name}: masked {len(secrets) - len(missed)}/{len(secrets)}, and {len(spoilt)}/{len(harmless)} harmless")
        for line in missed + spoilt if arguments.errors else ():
            print(f"    {line!r} -> {mask(line)!r}")
    for path in arguments.paths:
        print_masks(path)


if __name__ == "__main__":
    main()
