"""How often each rule is right, on real projects with labelled memory.

    truth.py CLONES LABELS [--moved] [--list] [--finished FILE] [--weeks FOLDER]

CLONES holds a clone of each repository, under its name. LABELS is a TSV file with the columns
repo, store, path, line and kind, where the kind `fine` marks a line that only looks wrong. A line
without a label is not known to be true: `--list` prints what is needed to read it.
"""

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from endings_and_homes import report_finished, report_weeks

from memtend.core import Broker
from memtend.core.check import Topic
from memtend.core.check_context import check_context
from memtend.core.review.kinds import topic_findings

TOPICS = (Topic.SUSPECTS, Topic.CONFLICTS, Topic.REPEATS)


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


def findings_of(project, store, moved):
    """One for each line, before the review makes one question of several."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ.update(HOME=str(scratch), MEMTEND_HOME=str(scratch / "ours"))
        root = moved_home(project, store, scratch) if moved else project / store
        with Broker.open(root) as broker:
            broker.include_instructions()
            context = check_context(broker)
            return [one for topic in TOPICS for one in topic_findings(topic, context) if one.path]


def judge(labels, finding):
    """`wrong` if one of its lines, or a neighbour, is so labelled; else `fine` or `unlabelled`."""
    for ref in finding.refs:
        near = (labels.get((ref.path, (ref.line or 0) + step)) for step in (-1, 0, 1))
        if any(kind not in (None, "fine") for kind in near):
            return "wrong"
    return "fine" if labels.get((finding.path, finding.line)) == "fine" else "unlabelled"


def show(finding, outcome):
    print(f"  {outcome:10} {finding.rule:8} {finding.path}:{finding.line} {finding.message}")
    for sentence in (*(ref.words for ref in finding.refs), *(r.sentence for r in finding.reasons)):
        print(f"      {' '.join(sentence.split())[:240]}")


def report(title, outcomes):
    print(f"\n{title:42} findings  wrong  fine  unlabelled")
    for name, counts in sorted(outcomes.items()):
        figures = f"{counts.total():8} {counts['wrong']:6} {counts['fine']:5}"
        print(f"  {name:40} {figures} {counts['unlabelled']:11}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--moved", action="store_true", help="with each store outside git")
    parser.add_argument("--list", action="store_true", help="print each finding")
    parser.add_argument("--finished", type=Path, help="a TSV file: repo, store, path and label")
    parser.add_argument("--weeks", type=Path, help="a folder of invented lives, and `make-store`")
    given = parser.parse_args()
    if given.weeks:
        report_weeks(given.weeks)
    if given.finished:
        report_finished(given.finished, lambda repo: clone_of(given.clones, repo), given.list)
    by_repo, by_rule = defaultdict(Counter), defaultdict(Counter)
    for (repo, store), labels in read_labels(given.labels).items():
        findings = findings_of(clone_of(given.clones, repo), store, given.moved)
        if given.list and findings:
            print(repo, store)
        for finding in findings:
            outcome = judge(labels, finding)
            by_repo[repo][outcome] += 1
            by_rule[finding.rule][outcome] += 1
            if given.list:
                show(finding, outcome)
    report("Repository", by_repo)
    report("Rule", by_rule)


if __name__ == "__main__":
    main()
