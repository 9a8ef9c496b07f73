"""Notes imported, and imported again after their files or their memories have changed."""

import os

import pytest

from tests.features.transfer.imports.files import run_import, skips, write, zipped

TOKEN = "ghp_" + "k3Jx9QmZ7bVt2LwR8nYc5HdF1sGp6TaE4uXo"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
def save(engine, folder):
    return lambda files, **arguments: run_import(engine, write(folder, files), **arguments)


def ids(engine):
    return {memory["text"]: memory["id"] for memory in engine.call("list", limit=1000)["memories"]}


def links(engine, relation):
    sql = "SELECT a.title, b.title FROM link JOIN memory a ON a.n = link.source JOIN memory b ON b.n = target"
    return set(engine.sql(f"{sql} WHERE relation = ?", relation))


def test_a_section_is_a_note_with_its_labels_and_its_files_time(engine, folder):
    write(folder, {"Bees.md": "---\naliases: [apiary]\n---\n# Hives\nTwo, on the roof. #garden"})
    os.utime(folder / "Bees.md", (1e9, 1e9))
    run_import(engine, folder, scope="project:roof")
    (note,) = engine.call("list", tag="garden")["memories"]
    assert [note[name] for name in ("kind", "title", "topic", "scope")] == ["note", "Hives", "Bees", "project:roof"]
    assert note["time"].startswith("2001-09-0") and engine.texts("apiary") == [note["text"]]
    assert run_import(engine, folder)["known"] == 1


def test_secrets_and_private_spans_reach_no_table(engine, save):
    text = (
        f"---\ntitle: Keys {TOKEN}\ntags: [{TOKEN}, <private>zebra</private>]\n---\n"
        f"# Use {TOKEN} <private>zebra</private>\nPublic #{TOKEN} [[{TOKEN}]]\n"
        "<private>\n# Zebra\n#zebra\n</private>\nEnd."
    )
    assert save({"a.md": text})["added"] == 1
    stored = engine.everything_stored()
    assert "zebra" not in stored and TOKEN[4:].lower() not in stored


def test_sections_keep_their_ids_through_edits_moves_and_new_headings(engine, save):
    save({"a.md": "# Log\none\n# Log\ntwo\n# Plan\nplant pears\n# Old\ngone soon"})
    before = ids(engine)
    report = save({"a.md": "# Plans\nplant pears\n# Log\nzero\n# Log\none\n# Log\ntwo"})
    assert (report["added"], report["updated"], report["archived"], report["known"]) == (1, 1, 1, 2)
    save({"a.md": "# Plans\nplant plums\n# Log\nzero\n# Log\none\n# Log\ntwo\n# Old\ngone soon"})
    after = ids(engine)
    assert after["# Plans\nplant plums"] == before.pop("# Plan\nplant pears")
    assert before.items() <= after.items()


def test_what_the_owner_forgot_erased_or_corrected_stays_so(engine, save, folder, tmp_path):
    text = "# Log\nThe hive swarmed in May\n# Log\nzebra crossing\n# Diet\nno nuts\n# Car\nblue"
    save({"a.md": text, "b.md": "okapi"})
    known = ids(engine)
    engine.call("erase", id=known["# Log\nzebra crossing"])
    engine.call("erase", id=known["okapi"])
    engine.call("forget", id=known["# Diet\nno nuts"])
    engine.call("update", id=known["# Car\nblue"], text="green")
    (folder / "b.md").rename(folder / "c.md")
    run_import(engine, write(tmp_path / "copy", {"a.md": text}))
    save({"a.md": text.replace("May", "June")})
    assert sorted(engine.listed()) == ["# Log\nThe hive swarmed in June", "green"]
    assert "zebra" not in engine.everything_stored() and "okapi" not in engine.everything_stored()


def test_erasing_a_note_leaves_nothing_of_it(engine, save):
    save({"zebra.md": "---\naliases: [zebras]\n---\n# Zebra\n#zebra-tag [[zebra friend]]", "other.bin": b"\0\0\0"})
    engine.call("erase", id=engine.call("list")["memories"][0]["id"])
    assert "zebra" not in engine.everything_stored()
    assert save({})["added"] == 0 and "zebra" not in engine.everything_stored()


def test_the_same_notes_from_another_place_are_no_duplicates(engine, save, folder, tmp_path):
    files = {
        "a.md": "# One\nThe first and longer text\n# Two\nsecond",
        "2025-01-01.md": "Gym.",
        "2025-01-02.md": "Gym.",
    }
    assert save(files)["added"] == 4
    write(tmp_path, {"1.zip": zipped(files), "2.zip": zipped(files | {"a.md": files["a.md"] + ", edited"})})
    assert run_import(engine, tmp_path / "1.zip")["added"] == 0
    assert run_import(engine, folder.rename(tmp_path / "moved"))["added"] == 0
    (tmp_path / "moved").rename(tmp_path / "away")
    report = run_import(engine, tmp_path / "2.zip")
    assert (report["added"], report["updated"], engine.call("status")["memories"]) == (0, 1, 4)


def test_a_note_from_a_template_does_not_replace_one_whose_file_is_gone(engine, save, folder, tmp_path):
    template = "# Checklist\n" + "Water the plants. " * 10
    run_import(engine, write(tmp_path, {"monday.md": f"{template}\n# Done\nMonday's"}) / "monday.md")
    (tmp_path / "monday.md").unlink()
    assert save({"tuesday.md": f"{template}\n# Done\nTuesday's"})["added"] == 2


def test_wikilinks_find_names_aliases_headings_and_later_notes(engine, save):
    save({"x/from.md": "# From\n[[Network#VPN|it]] [[jo]] [[later]] [[y/twin]] [[#Own]]\n# Own\n[[twin]] [[nowhere]]"})
    save({"network.md": "# Intro\ni\n# VPN\nv", "Joanna.md": "---\naliases: Jo\n---\nj"})
    save({"Later.md": "l", "x/twin.md": "# Near\nn", "y/twin.md": "# Far\nf"})
    targets = ["VPN", "Joanna", "Later", "Far", "Own"]
    assert links(engine, "wikilink") == {*(("From", target) for target in targets), ("Own", "Near")}
    save({"x/from.md": "# From\n[[later]]"})
    assert {link for link in links(engine, "wikilink") if link[0] == "From"} == {("From", "Later")}


def test_notes_are_linked_by_tags_and_by_likeness(engine, save):
    save(
        {
            "hives.md": "Check the frames. #bees",
            "honey.md": "Jars are in the shed. #Bees",
            "pool.md": "Postgres connection pooling goes through pgbouncer in transaction mode.",
            "outage.md": "The outage came from pgbouncer running out of Postgres connections in transaction mode.",
            "soup.md": "Simmer the lentils in stock, then add lemon.",
            "杭州.md": "下周去杭州部署支付服务的数据库",
            "部署.md": "支付服务的数据库已经在杭州部署完成",
        }
    )
    assert links(engine, "shares_tags") == {("hives", "honey")}
    assert {frozenset(link) for link in links(engine, "similar_to")} == {
        frozenset(("pool", "outage")),
        frozenset(("杭州", "部署")),
    }


def test_automatic_links_are_few_however_many_notes_are_alike(engine, save):
    report = save(
        {f"{number}.md": f"Standup about billing, invoices and refunds {number} #work" for number in range(45)}
    )
    assert 45 <= report["links"] <= 45 * 6


def test_remorys_own_output_is_not_taken_in(engine, save):
    report = save({"diary.md": "---\ngenerator: Remory\n---\nI dreamt.", "mine.md": "Mine."})
    assert (engine.listed(), skips(report)) == (["Mine."], {"written by Remory": 1})


def test_new_text_in_the_place_of_an_erased_section_is_reported(engine, save):
    save({"a.md": "otter"})
    engine.call("erase", id=ids(engine)["otter"])
    report = save({"a.md": "mink"})
    assert report["known"] == 0 and "erased" in next(iter(skips(report)))
    assert save({"a.md": "# New\nmink"})["added"] == 1
