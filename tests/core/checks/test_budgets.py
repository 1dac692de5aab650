import pytest

from memtend.core.actions import entries
from memtend.core.agents.codex.limits import SUMMARY_BUDGET
from memtend.core.check import CheckContext
from memtend.core.checks.budgets import budget_findings
from memtend.core.text.budget import describe_loss, measure
from memtend.core.text.document import Document
from support import write

ROW = "- " + "x" * 47 + "\n"


def found(broker):
    return [(f.rule, f.severity, f.line) for f in budget_findings(CheckContext(broker.view))]


def gauge(broker, path):
    return broker.view.gauge(broker.view.document(path))


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("---\na: b\n---\n<!--\n" + ROW * 600 + "-->\n" + ROW * 100, []),
        ("---\na: b\n---\n<!-- c -->\n" + ROW * 201, [("over-budget", "error", 205)]),
        ("```\n<!--\n" + ROW * 200 + "-->\n```\n", [("over-budget", "error", 201)]),
        (f"- {'é' * 197}\n" * 100, []),
        (f"- {'e' * 197}\n" * 130, [("over-budget", "error", 126)]),
    ],
    ids=["stripped", "lines", "comment in code", "bytes alone", "characters"],
)
def test_claudes_index_is_measured_as_it_is_loaded(open_store, index, expected):
    assert found(open_store({"MEMORY.md": index}, "claude")) == expected


@pytest.mark.parametrize(
    ("hot", "cut", "expected"),
    [
        (ROW * 60, (), []),
        (ROW * 82, ((81, 82),), [("over-budget", "error", 81)]),
        (f"- {'x' * 197}\n" * 60, ((45, 60),), [("over-budget", "error", 45)]),
        (f"- {'窯' * 99}\n" * 60, ((41, 60),), [("over-budget", "error", 41)]),
        (f"{ROW}- {'x' * 20_000}\n{ROW}", ((2, 2),), [("long-line", "warning", 2)]),
    ],
    ids=["small", "lines", "characters", "bytes", "long line"],
)
def test_the_hot_cache_is_cut_as_its_hook_cuts_it(open_store, hot, cut, expected):
    broker = open_store({"hot-cache.md": hot}, "tiered")
    assert (gauge(broker, "hot-cache.md").cut, found(broker)) == (cut, expected)


def test_codexs_summary_loses_its_middle():
    summary = Document("memory_summary.md", (ROW * 300).encode())
    assert describe_loss(measure(summary, SUMMARY_BUDGET)) == "The agent will cut lines 101 to 200."


def test_openclaws_budget_follows_its_settings_and_the_files_before(open_store, tmp_path):
    broker = open_store({"MEMORY.md": ROW * 599}, "openclaw")
    [warning] = entries.edit(broker.view, "MEMORY.md", ROW * 600).warnings
    assert warning.endswith("The agent will cut lines 299 to 501.")

    agents = "{defaults: {bootstrapMaxChars: 9}, list: [{workspace: '~/store', %s}]}"
    write(tmp_path, {".openclaw/openclaw.json": f"{{agents: {agents % 'bootstrapMaxChars: 4e4'}}}"})
    assert gauge(broker, "MEMORY.md").limit == 40_000 and found(broker) == []

    write(tmp_path / "store", dict.fromkeys(("AGENTS.md", "SOUL.md", "IDENTITY.md"), "x" * 15_000))
    assert gauge(broker, "MEMORY.md").limit == 15_000
