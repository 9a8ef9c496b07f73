from datetime import datetime

import pytest

from remory.base.clock import to_micros
from remory.features.notes.parser import SECTION_CHARACTERS, Reference, parse_note
from remory.text.decoding import decode

NOTE = """---
title: "Orchard: the runbook"
tags: [ops, "#发布"]
aliases:
  - Runbook
date: 2025-03-04
---
Read this first. #onboarding

# Deploy
## **Staging**
Needs the VPN, see [[Network|the network]] and [[ops/Access.md#Keys]]. 今天#工作/会议，继续
Not tags: `#code`, issue #12, C#, #ff8800, [up](#top), https://example.org/#anchor and `[[quoted]]`.

```sh
# not a heading #nor-a-tag [[nor a link]]
```

Rollback
--------
> # quoted, and no heading
See [[#Staging]].
"""


def test_a_note_is_split_by_its_headings():
    note = parse_note(NOTE, "file.md")
    assert (note.title, note.aliases, note.problems) == ("Orchard: the runbook", ["Runbook"], [])
    assert note.time == to_micros(datetime(2025, 3, 4).astimezone())
    first, staging, rollback = note.sections
    assert (first.heading, first.text) == ("", "Read this first. #onboarding")
    assert first.tags == ["ops", "发布", "onboarding"]
    assert staging.heading == "Staging" and staging.text.startswith("# Deploy\n## **Staging**\nNeeds")
    assert staging.tags == ["ops", "发布", "工作/会议"]
    assert staging.references == [Reference("network", "", ""), Reference("access", "ops", "keys")]
    assert (rollback.heading, rollback.references) == ("Rollback", [Reference("", "", "staging")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_people_save_them_give_the_same_note(encoding, line_end):
    text, _ = decode(f"\n\n{NOTE}\n\n".replace("\n", line_end).encode(encoding))
    assert parse_note(text, "file.md") == parse_note(NOTE, "file.md")


@pytest.mark.parametrize("broken", ["title: a: b", "title: [" + "[" * 3000, "aliases: *nowhere", "date: 01/02/2026"])
def test_a_broken_field_costs_only_itself(broken):
    note = parse_note(f"---\n{broken}\ntags: a, b\n---\nBody.", "file.md")
    assert [(section.text, section.tags) for section in note.sections] == [(f"---\n{broken}\n---\nBody.", ["a", "b"])]
    assert len(note.problems) == 1


def test_a_tag_is_the_same_with_its_accents_decomposed():
    note = parse_note("---\ntags: [cre\u0300me]\n---\n#cafe\u0301s", "a.md")
    assert note.sections[0].tags == ["cr\u00e8me", "caf\u00e9s"]


def test_a_stray_zero_byte_is_dropped():
    assert parse_note(decode("Crème.\0\nZoë.\n".encode())[0], "a.txt").sections[0].text == "Crème.\nZoë."


def test_recalled_context_that_was_pasted_into_a_note_is_left_out():
    assert parse_note("Mine.\n<remory-context>\nEcho\n</remory-context>", "a.md").sections[0].text == "Mine."


def test_other_openings():
    assert parse_note("---\nJust prose\n\n---\nMore.", "a.md").sections[0].text.startswith("---\nJust prose")
    assert parse_note('+++\ntitle = "Hugo"\ndate = 2024-01-02\n+++\nBody.', "a.md").title == "Hugo"
    assert parse_note("---\nphone: 555-0134\n---\n", "Ann.md").sections[0].text == "phone: 555-0134"
    assert parse_note("Gym.", "2025-03-04.md").time == to_micros(datetime(2025, 3, 4).astimezone())


def test_a_long_section_is_cut_between_paragraphs_and_loses_nothing():
    paragraphs = [f"Paragraph {number} " + "word " * 200 + "end." for number in range(60)]
    sections = parse_note("\n\n".join(paragraphs) + " #last", "long.txt").sections
    assert len(sections) == 4 and all(len(section.text) <= SECTION_CHARACTERS for section in sections)
    assert "\n\n".join(section.text for section in sections) == "\n\n".join(paragraphs) + " #last"
    assert [section.tags for section in sections] == [[], [], [], ["last"]]
