"""Whatever a file or a query holds, it is read or refused by name, and never crashes us."""

import json
import shutil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtend.core.actions import entries
from memtend.core.agents.crux.config import DEFAULTS, FILE, Config, is_inside
from memtend.core.agents.registry import LAYOUTS
from memtend.core.checks.health import health_findings
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.settings import READERS, Settings, read_settings
from memtend.core.purge import audit_log
from memtend.core.text.card import card_of
from memtend.core.text.document import Dialect, Document
from support import examples, sample_of, write

DATES = [
    *("2026-01-02", "2026-13-45", "0000-00-00", "9999-12-31", "0001-01-01", "01/02/2026"),
    *("1 ſep 2026", "Aprİl 3, 2026", "3 Mar 2026", "２０２６-０１-０２", "2026年1月2日", "2026-12"),
]
ODD = ["", " ", "\t", "\xa0", "\0", "\x1b", "\x85", "\u2028", "\udcff", "İ", "²", "京都", "9" * 30]
KEYS = [
    *("title", "name", "description", "type", "tags", "aliases", "id", "updated", "created"),
    *("metadata", "strength", "node", "scope", "Keywords", "Status", "references", "slug"),
    *("last_referenced", "recent_references", "redacted_label", "seal", "reingest_blocked"),
]
YAML = ["[", "]", "{", "}", "[a, [b]]", "{a: {b: c}}", "&a ", "*a", "? ", ": ", '"', "|", " #", "~"]
MARKDOWN = [
    *("[[", "]]", "[[kiln]]", "[a](a.md)", "[a](%00.md)", "[a](../", "→ ", "a/", ".md", "`", "**"),
    *("`mem:a`", " | ", " · stated · ", "(stale)", "(confidence 0.5)", "(Promoted ", ")", "kiln"),
    *(" (ſtale ", " · ſtated · ", "-->", "sha256:0123456789abcdef", "0a1b2c3d", "false", "-1"),
]
OPENINGS = [
    *("", "- ", "  - ", "- [ ] ", "1. ", "# ", "## ", "## History", "## Promoted", "| ", "|-|-|"),
    *("---", "===", "```", "⟦CRUX", "<!--", "    ", "> ", "Merged into ", "| Name | File |"),
]


def joined(pieces, by="", most=4):
    return st.lists(pieces, max_size=most).map(by.join)


def saved(texts):
    return texts.map(lambda text: text.encode(errors="surrogateescape"))


def pairs(keys):
    indent = st.sampled_from(["", "", "  ", "- "])
    return st.builds("{}{}: {}".format, indent, st.sampled_from(keys), value)


value = joined(st.sampled_from([*DATES, *ODD, *YAML, *MARKDOWN]))
mapping = joined(pairs(KEYS), "\n", 6)
line = st.builds(str.__add__, st.sampled_from(OPENINGS), value) | pairs(KEYS)
body = joined(line, "\n", 10)
markdown = saved(body | st.builds("---\n{}\n---\n{}\n".format, mapping, body))
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | value | st.just("core"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(value, inner, max_size=2),
    max_leaves=3,
)


def shaped_like(default):
    if not isinstance(default, dict):
        return st.just(default) | any_json
    inner = {key: shaped_like(item) for key, item in default.items()}
    return st.fixed_dictionaries({}, optional=inner) | any_json


@pytest.fixture
def copy_of(tmp_path, open_store):
    def copied(name):
        sample = sample_of(name)
        return open_store(shutil.copytree(sample, tmp_path / "sample"), name)

    return copied


def findings_with(broker, files):
    write(broker.root, files)
    broker.refresh()
    found = list(health_findings(broker.view))
    assert all(one.message and one.path and (one.line is None or one.line > 0) for one in found)
    return found


@examples(150)
@given(markdown, st.builds(Dialect, st.booleans(), st.booleans()))
@example("- 1 ſep 2026 · ſtated · Fired".encode(), Dialect())
def test_every_part_of_a_document_lies_within_it(data, dialect):
    doc = Document("x.md", data, dialect)
    rows = range(len(doc.lines))
    assert all(fact.block.start in rows and fact.text for fact in doc.facts)
    assert all(fact.source in (None, "stated", "observed", "inferred") for fact in doc.facts)
    assert all(s.start < s.body <= s.end <= len(rows) for s in doc.sections)
    assert all(table.end <= len(rows) for table in doc.tables)
    assert all(link.target in doc.lines[link.row] for link in doc.links)
    assert all(problem.line - 1 in rows for problem in doc.problems)
    card = card_of(doc, "entry")
    assert card.title and card.keys
    assert json.dumps(card, ensure_ascii=False).encode()  # As the catalog must hold it.


SYNTAX = [
    '"',
    "*",
    "?",
    "tag:",
    "in:",
    "type:",
    "source:",
    "İn:",
    "in ",
    "ſep ",
    "NOT OR ",
    "tide ",
]


@examples(60)
@given(joined(st.sampled_from([*SYNTAX, *DATES, *ODD]) | st.text(max_size=3)), st.booleans())
@example("in ſep", False)
def test_any_query_is_answered(sample, query, typing):
    for literal in (False, True):
        hits = sample.search(query, 3, literal=literal, typing=typing, refresh=False)
        assert len(hits) <= 3
        assert all(hit.path in sample.view.cards for hit in hits)


@examples(60)
@given(saved(joined(pairs(list(READERS)) | line, "\n")))
def test_any_settings_are_of_the_right_kind(data):
    read = read_settings("config.yaml", data)
    assert list(map(type, read)) == list(map(type, Settings()))
    assert 25 <= read.index_split_at <= 250
    assert all(problem.line > 0 for problem in read.problems)


@examples(50)
@given(shaped_like(DEFAULTS))
def test_any_crux_config_stays_inside_the_project(tmp_path, given):
    config = Config(tmp_path, json.dumps({"cruxMemories": given}).encode())
    assert all(is_inside(tmp_path, p) for p in (config.memories, config.index, config.trackers))
    assert min(config.most, config.most_references) > 0
    assert all(step[0] in config.types for step in map(config.promotion, config.types) if step)


def test_any_tracker_index_or_parsed_config_leaves_a_crux_memory_movable(copy_of):
    broker = copy_of("crux")
    paths = (".crux/reference-tracking/freeze-the-clock.refs.yml", ".crux/memory-index.yml", FILE)

    @examples(20)
    @given(saved(mapping), saved(mapping.map("memories:\n".__add__)), saved(value))
    def check(tracker, index, config):
        findings_with(broker, dict(zip(paths, (tracker, index, config), strict=True)))
        if Config(broker.root, config).unparsed:
            with pytest.raises(MemtendError, match="says where the memories are"):
                entries.archive(broker.view, "freeze-the-clock")
            write(broker.root, {FILE: "{}"})
        plan = entries.archive(broker.view, "freeze-the-clock")
        assert "memories/archived/freeze-the-clock.memory.md" in [c.path for c in plan.changes]

    check()


def test_any_tombstones_are_read_one_after_another(open_store):
    broker = open_store({"kiln.md": "# Kiln\n"})

    @examples(30)
    @given(saved(joined(pairs(["redacted_label", "fingerprint", "seal"]) | line, "\n", 8)))
    def check(data):
        findings_with(broker, {audit_log.tombstones_path(broker.view): data})
        stones = audit_log.tombstones(broker.view)
        assert all(stone.label and stone.start < stone.end for stone in stones)

    check()


@pytest.mark.parametrize("name", LAYOUTS)
def test_any_markdown_is_checked_in_any_place(copy_of, name):
    broker = copy_of(name)
    paths = sorted(broker.view.cards)

    @examples(12)
    @given(st.sampled_from(paths), markdown, st.booleans())
    def check(path, data, appended):
        before = (broker.root / path).read_bytes()
        try:
            findings_with(broker, {path: before * appended + data})
            assert sorted(broker.view.cards) == paths
        finally:
            write(broker.root, {path: before})

    check()
