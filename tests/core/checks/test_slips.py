from datetime import timedelta

import pytest

from memtend.core.checks.health import health_findings
from memtend.core.storage import folder
from support import NOW

RULES = ("future-date", "second-frontmatter", "unfilled-name")
FRONT = "---\nname: kiln\n---\n"


def found(broker):
    findings = health_findings(broker.view, broker.passed_files)
    return [(one.rule, one.line) for one in findings if one.rule in RULES]


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("a.md", f"{FRONT}---\nfuel: gas\n---\nHot.\n", [("second-frontmatter", 4)]),
        ("a.md", f"{FRONT}\nHot.\n\n---\ntype: user\n---\n", [("second-frontmatter", 7)]),
        ("a.md", f"{FRONT}\nHot.\n\n---\nNote: mind the door\n\n---\n", []),
        ("a.md", f"{FRONT}\n```\n{FRONT}```\n", []),
        ("a.md", "- 2027-01-03 · stated · Has a kiln\n", [("future-date", 1)]),
        ("a.md", "---\nid: a\ncreated: 2062-01-03\n---\n", [("future-date", 3)]),
        ("a.md", "# A\n\n**Updated:** 3 March 2027\n", [("future-date", 3)]),
        ("a.md", "- 2026-12-22 · stated · It is tomorrow in Auckland\n", []),
        ("a.md", "---\ndue: 2027-03-01\n---\n- The lease ends on 2027-03-01\n", []),
        ("a.md", "- [ ] 2027-03-01: pay\n\n## Deadlines\n- 2027-03-01: the fair\n", []),
        ("memory/YYYY-MM-DD.md", "- Fired\n", [("unfilled-name", None)]),
        ("yyyy-mm-dd-firing.md", "- Fired\n", [("unfilled-name", None)]),
        ("templates/YYYY-MM-DD.md", "- Fired\n", []),
    ],
)
def test_slips(open_store, path, body, expected):
    assert found(open_store({path: body}, "plain")) == expected


def test_a_later_check_reads_only_the_file_whose_date_was_in_the_future(open_store, monkeypatch):
    files = {"a.md": "- 2026-12-25 · stated · Early\n", "b.md": "- 2026-01-05 · stated · Fine\n"}
    broker = open_store(files, "plain")
    assert found(broker) == [("future-date", 1)]
    broker.clock = lambda: NOW + timedelta(days=9)
    paths, read = [], folder.read
    monkeypatch.setattr(folder, "read", lambda *args: paths.append(args[1]) or read(*args))
    assert found(broker) == [] and "a.md" in paths and "b.md" not in paths
