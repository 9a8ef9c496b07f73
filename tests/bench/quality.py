"""How well recall finds evidence, and how well context keeps silent. The method is in docs/benchmarks.md.

python -m tests.bench.quality FOLDER
"""

import argparse
import json
from collections import defaultdict
from statistics import mean

from remory.search.settings import WEIGHTS
from tests.bench import refit
from tests.bench.harness import DATA, add_all, home_in, load_sets, scratch_folder, serve

FAMILIES = ("locomo", "beam", "memdaily")
NEAR_TIES = ("importance", "confidence", "priority", "recency", "strength")


def source_id(api, result):
    """A note counts as the message that it was taken from."""
    if "source_id" not in result:
        result = api.call("get", id=api.call("extracted", id=result["id"])["sources"][0]["id"])
    return result["source_id"]


def evidence_found(api, questions, **arguments):
    shares = []
    for question in questions:
        results = api.call("recall", query=question["text"], limit=10, **arguments)["results"]
        evidence = set(question["evidence"])
        shares.append(len(evidence & {source_id(api, result) for result in results}) / len(evidence))
    return shares


def related_holds_evidence(api, questions):
    source_ids = {memory["id"]: source_id(api, memory) for memory in api.call("list", limit=1000)["memories"]}
    return [
        any(source_ids[id] in question["evidence"] for id in api.call("context", query=question["text"])["related"])
        for question in questions
    ]


def measure_set(api, family, recall_set, figures, options):
    questions = recall_set["questions"]
    if options.notes:
        api.call("change_settings", patch={"extraction.facts_from": "all"})
    add_all(api, recall_set["messages"])
    api.settle(3600)
    shares = evidence_found(api, questions)
    figures[f"{family} recall@10"] += shares
    figures[f"  {recall_set['name']}"] += shares
    if options.ablate:
        for name in [*(name for name in WEIGHTS if name not in (*NEAR_TIES, "exact", "reranker")), "near-ties"]:
            keys = [WEIGHTS[signal].key for signal in (NEAR_TIES if name == "near-ties" else [name])]
            api.call("change_settings", patch=dict.fromkeys(keys, 0))
            figures[f"{family} without {name}"] += evidence_found(api, questions)
            api.call("change_settings", patch=dict.fromkeys(keys))
    if family == "locomo":
        figures["locomo: related holds evidence"] += related_holds_evidence(api, questions)
        prompts = json.loads((DATA / "coding_prompts.json").read_text(encoding="utf-8"))["prompts"]
        silent = [not api.call("context", query=prompt)["related"] for prompt in prompts]
        figures["locomo: silent on coding prompts"] += silent
    if family != "memdaily" and not options.quick and not options.no_models:
        figures[f"{family} recall@10, deep"] += evidence_found(api, questions, deep=True)


def candidates(api, family, recall_set):
    for question in recall_set["questions"]:
        results = api.call("recall", query=question["text"], limit=refit.CANDIDATES, explain=True, peek=True)["results"]
        yield refit.question_of(family, recall_set["name"], question["evidence"], results)


def developer_vaults():
    first, loose = (json.loads((DATA / f"{name}.json").read_bytes()) for name in ("developer_vault", "loose_prompts"))
    return [first, *loose["vaults"]]


def measure_developer_vault(api, vault, figures):
    ids = {each["id"]: api.call("remember", text=each["text"], kind=each["kind"])["id"] for each in vault["memories"]}
    api.settle(3600)
    for part in ("prompts", "held_out", "loose"):
        for prompt in vault.get(part, ()):
            related = set(api.call("context", query=prompt["text"])["related"])
            right = bool(related & {ids[id] for id in prompt["needs"]}) if prompt["needs"] else not related
            figures[f"developer {part}: right both ways"].append(right)
            figures[f"developer {part}: {'needed found' if prompt['needs'] else 'near miss silent'}"].append(right)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds locomo-*.json, beam-*.json and memdaily-*.json")
    parser.add_argument("--notes", action="store_true", help="take notes from the messages, as from transcripts")
    parser.add_argument("--quick", action="store_true", help="leave out deep recall")
    parser.add_argument("--ablate", action="store_true", help="also measure with each signal's weight at 0")
    parser.add_argument("--refit", action="store_true", help="also learn the weights, leaving each file out in turn")
    parser.add_argument("--no-models", action="store_true", help="keywords alone")
    parser.add_argument("--keep", help="keep the vaults in this folder, and use them again")
    options = parser.parse_args()
    figures, asked = defaultdict(list), []
    with scratch_folder(options.keep) as scratch:
        for number, vault in enumerate(developer_vaults()):
            with serve(home_in(scratch / f"developer-{number}", models=not options.no_models)) as api:
                measure_developer_vault(api, vault, figures)
        for family in FAMILIES:
            for recall_set in load_sets(options.folder, family):
                with serve(home_in(scratch / recall_set["name"], models=not options.no_models)) as api:
                    measure_set(api, family, recall_set, figures, options)
                    asked += candidates(api, family, recall_set) if options.refit else ()
    for family, share in refit.left_out(asked):
        figures[f"{family} recall@10, learned without it"].append(share)
    for name, values in sorted(figures.items()):
        print(f"{name:44} {mean(values):.3f}  n={len(values)}")


if __name__ == "__main__":
    main()
