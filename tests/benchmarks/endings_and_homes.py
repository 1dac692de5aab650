"""How often the inbox offers the right home, and `finished` the right entries. truth.py runs it."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

from memtend.core import Broker
from memtend.core.check_context import check_context
from memtend.core.review.inbox import with_targets
from memtend.core.review.replacing import likeliest_facts
from memtend.core.truth.duplicate_entries import duplicate_entries
from memtend.core.truth.finished import finished_findings


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ.update(HOME=str(scratch), MEMTEND_HOME=str(scratch / "ours"))
        yield scratch


def report_finished(file, clone_of, lists):
    labels = defaultdict(dict)
    with open(file, encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            labels[row["repo"], row["store"]][row["path"]] = row["label"]
    labelled, offered = Counter(), Counter()
    for (repo, store), by_path in labels.items():
        with scratch_home(), Broker.open(clone_of(repo) / store) as broker:
            broker.update_ages()
            found = {one.path: one for one in finished_findings(check_context(broker))}
        labelled.update(by_path.values())
        offered.update(by_path.get(path, "unlabelled") for path in found)
        for path, label in by_path.items() if lists else ():
            if path in found or label == "finished":
                print(
                    f"  {label:9}{path}",
                    *(r.sentence for r in getattr(found.get(path), "reasons", ())),
                )
    print(f"\nFinished entries: {offered['finished']} of {labelled['finished']} found")
    print(f"  Offers by their label: {dict(offered)}")


def report_weeks(folder):
    """Homes are by meaning too if MEMTEND_MODEL names a model."""
    for file in sorted(folder.glob("*.json")):
        life = json.loads(file.read_text("utf-8"))
        with scratch_home() as scratch:
            subprocess.run([sys.executable, folder / "make-store", file, scratch / "s"], check=True)
            with Broker.open(scratch / "s") as broker:
                print(f"\n{file.stem}")
                report_homes(broker, life)
                report_entries(broker, life)


def report_homes(broker, life):
    broker.prepare_nearness()
    offers = {
        item.fact.text: [one.path for one in targets]
        for item, targets in with_targets(check_context(broker))
    }
    items = [item for item in life["inbox"] if item["home"]]
    first = among = 0
    for item in items:
        homes, offered = {item["home"], *item["also"]}, offers[item["text"]]
        first += bool(homes & set(offered[:1]))
        among += bool(homes & set(offered))
    print(f"  Of {len(items)} homes: {first} first, {among} among three")
    ranks = [
        [f.text for f in likeliest_facts(broker.view.document(one["home"]), one["text"])].index(
            one["replaces"]
        )
        for one in items
        if one["replaces"]
    ]
    near = sum(rank < 3 for rank in ranks)
    print(f"  Of {len(ranks)} replaced facts: {ranks.count(0)} first, {near} among three")


def report_entries(broker, life):
    over = {one.path for one in finished_findings(check_context(broker))}
    right = over & set(life["over"])
    print(f"  Of {len(life['over'])} topics that are over: {len(right)}; others: {over - right}")
    pairs = {frozenset(ref.path for ref in one.refs) for one in duplicate_entries(broker.view)}
    same = pairs & set(map(frozenset, life["same"]))
    print(f"  Of {len(life['same'])} pairs about one thing: {len(same)}; others: {pairs - same}")
