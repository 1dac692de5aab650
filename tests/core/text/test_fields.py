import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from memtend.core.errors import MemtendError
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.frontmatter import load

TRICKY = [
    *("no", "On", "null", "~", "0012345", "12e4567", "12:30", "1_000", "0x1F", ".5", "2026-02-30"),
    *("", " ", "#", " #", ": ", "- ", "'", '"', "[", "]", "{", "}", ",", "*", "&", "!", "|", ">"),
    *("%", "@", "`", "\\", "\n", "---", "...", "\t", "é", "京", "\x85", "word", "?", "=", "_", "+"),
]
texts = st.text(max_size=8) | st.lists(st.sampled_from(TRICKY), max_size=4).map("".join)
OLD = [
    "",
    "field: old\n",
    "field: 'old'  # why\n",
    "field: old # see #4\n",
    'field: "old"\n',
    "field: [a, b]\n",
    "field:\n- a\n",
    "field:\n  - a  # why\n",
    "field: |\n  old\n\n  lines\n",
    "field:\n",
]


def note(front):
    return Document("x.md", f"---\n{front}---\nBody\n".encode())


@given(texts | st.lists(texts, max_size=3).map(lambda items: ["a", *items]), st.sampled_from(OLD))
@example("word", "field: old # see #4\n")
@example("-", "")
@example("+_1", "")
def test_a_field_reads_back_as_typed_in_every_reader(value, old):
    doc = set_field(note(f"id: 0012  # kept\n{old}last:   'x'\n"), "field", value)

    block = "\n".join(doc.lines[1 : doc.front.end - 1]) + "\n"
    assert doc.value("field") == value
    assert yaml.safe_load(block)["field"] == value
    assert YAML(typ="safe", pure=True).load(block)["field"] == value
    assert doc.text.startswith("---\nid: 0012  # kept\n")
    assert "\nlast:   'x'\n" in doc.text
    assert not doc.problems


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("a: 1  # why\n", "a", "two", "a: two  # why\n"),
        ("a: 'x # y'  # don't\n", "a", "two", "a: 'two'  # don't\n"),
        ("a: 1\nb: 2\n", "a", None, "b: 2\n"),
        ("a: 1\n  # about b\nb: 2\n", "a", "x", "a: x\n  # about b\nb: 2\n"),
        ("Type: a\n", "type", "b", "Type: b\n"),
        ("metadata:\n  type: a\n  n: 01\n", "type", "b", "metadata:\n  type: b\n  n: 01\n"),
        ("metadata: {type: a, n: x}\n", "type", None, "metadata:\n  n: x\n"),
        ("tags:\n- a\n", "tags", ["a", "no"], 'tags:\n- a\n- "no"\n'),
        ("description: PR #12 # x\n", "description", "new", "description: new\n"),
        ("description: Top # of all\n", "description", "new", "description: new\n"),
    ],
)
def test_only_the_key_is_rewritten(before, name, value, after):
    assert set_field(note(before), name, value).text == note(after).text


def test_a_note_without_frontmatter_gains_it_or_a_label():
    doc = Document("x.md", b"# Kiln\n\nHot.\n")
    assert set_field(doc, "type", "tool").text == "---\ntype: tool\n---\n# Kiln\n\nHot.\n"
    labelled = set_field(doc, "type", "tool", as_label=True)
    assert labelled.text == "# Kiln\n\n**Type:** tool\n\nHot.\n"


@pytest.mark.parametrize(
    ("front", "limit"),
    [
        (f"a: {'x' * 70_000}\n", "64 KB"),
        (f"a: {'[' * 100}{']' * 100}\n", "32"),
        ("a: &a [x]\nb: [" + "*a, " * 20 + "]\n", "aliases"),
    ],
    ids=["size", "depth", "aliases"],
)
def test_frontmatter_over_a_limit_is_named_and_the_body_is_still_read(front, limit):
    doc = note(front)
    assert limit in doc.problems[0].message
    assert [fact.text for fact in doc.facts] == ["Body"]
    with pytest.raises(MemtendError, match=limit):
        set_field(doc, "b", "c")


@pytest.mark.parametrize("value", ["&a [*a]", "[" * 20_000 + "]" * 20_000], ids=["loop", "deep"])
def test_yaml_that_would_overflow_the_loader_is_a_problem(value):
    assert note(f"a: {value}\n").problems


def test_few_aliases_cannot_multiply_a_block():
    levels = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(30))
    assert note(f"k0: &k0 x\n{levels}").problems[0].rule == "frontmatter-limit"


@given(st.lists(st.tuples(st.text("ab1_-", max_size=2), st.text("a1 ,.()/-[]#:", max_size=4))))
def test_simple_lines_read_as_yaml_reads_them(pairs):
    text = "".join(f"{key}: {value}\n" for key, value in pairs)
    assert load(text) == load(f"# A comment calls for the parser.\n{text}")
