"""How often the review's first suspects are right, on real projects with labelled memory.

    truth.py CLONES LABELS [--moved] [--list]

CLONES holds a clone of each repository, under its name. LABELS is a TSV file with the columns
repo, store, path, line and kind, where the kind `fine` marks a line that only looks wrong.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

FIRST = 10


def read_labels(file):
    labels = defaultdict(dict)
    with open(file, encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            labels[row["repo"], row["store"]][row["path"], int(row["line"])] = row["kind"]
    return labels


def clone_of(clones, repo):
    owner, name = repo.split("/")
    for folder in (name, repo, f"{owner}+{name}", f"{owner}_{name}", f"{owner}__{name}"):
        if (clones / folder / ".git").exists():
            return (clones / folder).resolve()
    sys.exit(f"{clones} has no clone of {repo}.")


def moved_home(project, store, scratch):
    """Copy a store to where Claude Code would keep it, each file dated as it was last committed.

    The project is cloned without the store, so that memtend has only its code and history.
    """
    copy = scratch / "project"
    subprocess.run(["git", "clone", "-q", "--shared", project, copy], check=True)
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(copy))
    target = scratch / ".claude/projects" / slug / "memory"
    target.parent.mkdir(parents=True)
    shutil.move(copy / store, target)
    for file in target.rglob("*.md"):
        log = ["git", "-C", project, "log", "-1", "--format=%at", "--"]
        when = int(subprocess.check_output([*log, f"{store}/{file.relative_to(target)}"]))
        os.utime(file, (when, when))
    return target


def suspects_of(project, store, moved):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        root = moved_home(project, store, scratch) if moved else project / store
        command = [
            sys.executable,
            "-m",
            "memtend.cli",
            "review",
            "--all",
            "--json",
            "--store",
            root,
        ]
        home = {"HOME": str(scratch), "MEMTEND_HOME": str(scratch / "ours")}
        items = json.loads(subprocess.check_output(command, env=os.environ | home))
    return [item for item in items if item["kind"] == "Still true?"]


def judge(labels, path, line):
    """`fine` on such a line itself, `wrong` within a line of any other label, or `unlabelled`."""
    if labels.get((path, line)) == "fine":
        return "fine"
    near = (labels.get((path, line + step)) for step in (-1, 0, 1))
    return "wrong" if any(kind not in (None, "fine") for kind in near) else "unlabelled"


def wrong_lines_shown(labels, items):
    """A question lists every place of its story, and one answer puts them all right."""
    sentences = (sentence for item in items for sentence in item["evidence"])
    places = (re.match(r"(\S+):(\d+) says “", sentence) for sentence in sentences)
    lines = {(place[1], int(place[2])) for place in places if place}
    return sum(judge(labels, *line) == "wrong" for line in lines)


def share(counts, outcome):
    return counts[outcome] / counts.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--moved", action="store_true", help="with each store outside git")
    parser.add_argument("--list", action="store_true", help="print each of the first suspects")
    given = parser.parse_args()
    by_repo, by_rule = defaultdict(Counter), defaultdict(Counter)
    print(f"{'store':52} labelled  first  wrong  fine  wrong lines shown")
    for (repo, store), labels in read_labels(given.labels).items():
        items = suspects_of(clone_of(given.clones, repo), store, given.moved)
        outcomes = [judge(labels, item["path"], item["line"]) for item in items]
        for item, outcome in zip(items, outcomes, strict=True):
            by_rule[item["rule"]][outcome] += 1
        first = Counter(outcomes[:FIRST])
        by_repo[repo] += first
        labelled = sum(kind != "fine" for kind in labels.values())
        name = f"{repo.split('/')[1]} {store.split('/')[-1]}"
        figures = f"{labelled:8} {first.total():6} {first['wrong']:6} {first['fine']:5}"
        print(f"{name:52} {figures} {wrong_lines_shown(labels, items[:FIRST]):6}")
        for item, outcome in zip(items[: FIRST if given.list else 0], outcomes, strict=False):
            place = f"{item['path']}:{item['line']}"
            print(f"    {outcome:10} {item['rule']:8} {place} {item['message'][:70]}")
    print("\nOf the first ten suspects of each store")
    for repo, counts in by_repo.items():
        shares = (
            f"{share(counts, 'wrong'):4.0%} wrong, {share(counts, 'fine'):3.0%} fine"
            if counts
            else "none"
        )
        print(f"  {repo:40} {counts.total():4}  {shares}")
    wrong = mean(share(counts, "wrong") if counts else 0 for counts in by_repo.values())
    fine = mean(share(counts, "fine") if counts else 0 for counts in by_repo.values())
    print(f"  averaged by repository, with none as 0: {wrong:.0%} wrong, {fine:.1%} fine")
    print("\nOf all suspects")
    for rule, counts in sorted(by_rule.items()):
        wrong = f"{counts['wrong']:4} of {counts.total():<4} {share(counts, 'wrong'):4.0%} wrong"
        print(f"  {rule:10} {wrong}, {counts['fine']} fine")


if __name__ == "__main__":
    main()
