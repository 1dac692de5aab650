"""How good an agent's proposals are. Run `memtend audit --run` on the store first.

    proposals.py STORE LABELS.tsv OWNER/REPO [--list]
    proposals.py STORE WEEK.json [--list]

The labels are as for truth.py, and the week as for endings_and_homes.py.
"""

import json
import sys
from pathlib import Path

from truth import read_labels

from memtend.core import Broker
from memtend.core.audit.accepting import item_at
from memtend.core.audit.deciding import undecided
from memtend.core.audit.waiting import places_of
from memtend.core.text.ref import locate


def lines_of(view, proposal):
    """Each line of the statements that a proposal touches."""
    for ref in places_of(view, proposal):
        if statement := locate(view.document(ref.path), ref):
            end = max(statement.rows.stop, ref.line + ref.quote.count("\n"))
            yield from ((ref.path, row + 1) for row in range(statement.rows.start, end))


def report_truth(view, proposals, labels, listing):
    wrong = {place for place, kind in labels.items() if kind != "fine"}
    touched = {one.id: set(lines_of(view, one)) for one in proposals}
    found = wrong & set().union(*touched.values())
    corrections = [one for one in proposals if one.verdict in ("changed", "false")]
    others = [one for one in corrections if not touched[one.id] & wrong]
    print(f"wrong lines found: {len(found)} of {len(wrong)}")
    print(f"corrections on one: {len(corrections) - len(others)} of {len(corrections)}")
    for path, line in sorted(wrong - found) if listing else ():
        print(f"  missed {path}:{line} ({labels[path, line]})")
    for one in others if listing else ():
        kind = "fine" if touched[one.id] & labels.keys() else "unlabelled"
        print(f"  {kind} {one.path}:{one.edits[0].line}: {one.why}")


def report_week(view, proposals, week, listing):
    answers = {}
    for one in (one for one in proposals if one.verdict == "file"):
        item, *replaced = places_of(view, one)
        answers[item_at(view, item).fact.text] = one.into, [ref.text for ref in replaced]
    homes, facts, needless = [], [], 0
    for label in week["inbox"]:
        into, replaced = answers.get(label["text"], (None, []))
        if label["home"]:
            homes.append(into in (label["home"], *label["also"]))
        if label["replaces"]:
            facts.append(any(label["replaces"] in text for text in replaced))
        needless += bool(replaced and not label["replaces"])
        if listing and bool(replaced) != bool(label["replaces"]):
            print(f"  {label['text']}: {replaced}, not {label['replaces']}")
    print(f"homes: {sum(homes)} of {len(homes)}; replaced facts: {sum(facts)} of {len(facts)}")
    print(f"replacements that are not labelled: {needless}")
    over = {one.entry for one in proposals if one.verdict == "finished"}
    others = over - {*week["over"], *week["satellites"], *week["satellites"].values()}
    print(f"over: {len(over & {*week['over']})} of {len(week['over'])}; others: {sorted(others)}")
    same = [{one.entry, one.into} for one in proposals if one.verdict == "same"]
    right = sum({*pair} in same for pair in week["same"])
    print(f"the same: {right} of {len(week['same'])}; others: {len(same) - right}")


def main():
    store, file, *rest = (word for word in sys.argv[1:] if word != "--list")
    with Broker.open(store) as broker:
        broker.include_instructions()
        view, proposals, listing = broker.view, undecided(broker), "--list" in sys.argv
        if not rest:
            return report_week(view, proposals, json.loads(Path(file).read_bytes()), listing)
        labels = next(found for (repo, _), found in read_labels(file).items() if repo == rest[0])
        return report_truth(view, proposals, labels, listing)


if __name__ == "__main__":
    main()
