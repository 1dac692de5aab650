"""After an action on one fact, markdown-it sees the same structure around it."""

import itertools
import re
from functools import lru_cache

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtend.core import confirm, doubt, retract, supersede
from memtend.core.actions.extract import extract
from memtend.core.plan import Change, Plan
from memtend.core.text.carrying import rows_to_remove
from memtend.core.text.edits import family_end
from memtend.core.text.ref import ref_to
from memtend.core.text.statements import statement_of
from support import REAL_STORES, examples

MARKDOWN = MarkdownIt().enable("table")
WRAPPERS = ("blockquote", "bullet_list", "ordered_list", "table")
MOST_BYTES_JUDGED = 2_000_000  # For one file: its size times the facts that are tried.
# Each @ becomes a word that stands nowhere else.
PIECES = [
    *("@ prose.", "@ wraps and\n@ goes on.", "**A:** @  \n**B:** @", "scope: @\nkeep: @", "## @"),
    *("- @\n- @", "- @\n  - @\n  - @\n- @", "* [ ] @ ^b1\n* [x] @", "- @\n\n  @ more\n- @"),
    *("1. @\n2. @\n3. @", "@:\n1. @\n2. @", "- @\n  1. @\n  2. @", "9. @\n10. @\n    - @"),
    *("> @", "> [!note] @\n> A @\n> B @", "> - @\n>   - @\n> - @", "> @\n>\n> > @\n>\n> @"),
    *("> @:\n> 1. @\n> 2. @", "- @\n  > @\n- @", "> ```\n> @\n> ```", "@:\n> @\n> - @"),
    *("```sh\n@\n```", "1. @\n   ```\n   @\n   ```\n2. @", "@:\n```\n@\n```\n@ after", "---"),
    *("| a | b |\n|---|---|\n| @ | c |\n| @ | d |", "- @ <!-- note --> \n- @\n---", "@:\n- @"),
    *("<details>\n<summary>@</summary>\n\n- @\n- @\n\n</details>", "@ text\n\n    @ code"),
]
ACTIONS = {
    "retract": retract,
    "doubt": doubt,
    "confirm": confirm,
    "supersede": lambda view, path, fact: supersede(view, path, fact, "Quite another thing"),
    "extract": lambda view, path, fact: extract(view, path, [fact], "elsewhere.md"),
}


def without_dates(values):
    """An edit moves these on, also where they stand under `metadata`."""
    kept = {key: value for key, value in values.items() if key not in ("updated", "modified")}
    if isinstance(kept.get("metadata"), dict):
        kept["metadata"] = without_dates(kept["metadata"])
    return kept


def parts(text):
    """The frontmatter's values, and the lines, with those of the frontmatter blank."""
    front = re.match(r"---\n(.*?\n)---(?:\n|\Z)", text, re.DOTALL)
    try:
        values = front and yaml.load(front[1], yaml.BaseLoader)
    except yaml.YAMLError:
        values = None
    if isinstance(values, dict):
        values = without_dates(values)
    body = "\n" * front[0].count("\n") + text[front.end() :] if front else text
    return values, body.split("\n")


@lru_cache(maxsize=2)  # The text before an action is the same for all of a file's facts.
def places(lines):
    """For each row: the wrappers around it, the kind of its block, and where that block starts."""
    found, wrappers = {}, []
    for token in MARKDOWN.parse("\n".join(lines) + "\n"):
        kind = token.type.removesuffix("_open").removesuffix("_close")
        if kind in WRAPPERS:
            wrappers = [*wrappers, kind] if token.nesting > 0 else wrappers[:-1]
        elif token.map and kind in (
            "paragraph",
            "heading",
            "fence",
            "code_block",
            "html_block",
            "tr",
        ):
            found |= dict.fromkeys(range(*token.map), (tuple(wrappers), kind, token.map[0]))
    return found


def words(line):
    return re.findall(r"\w+", re.sub(r"^[\s>]*\d+[.)] ", "", line))


def faults(before, after, own, nested):
    """What differs outside the rows `own`. The `nested` rows may have moved out by a level."""
    (old_values, old), (new_values, new) = parts(before), parts(after)
    if old_values != new_values:
        yield "frontmatter"
    old_places, new_places = places(tuple(old)), places(tuple(new))
    new_rows, last = iter(range(len(new))), None
    for row, line in enumerate(old):
        if row in own or not words(line) or re.match(r"\W*updated\W*:", line, re.IGNORECASE):
            continue
        twin = next((at for at in new_rows if words(new[at]) == words(line)), None)
        if twin is None:
            yield f"lost: {line}"
            return
        was, now = old_places.get(row, ((), "", row)), new_places.get(twin, ((), "", twin))
        # Straight under text, CommonMark takes `4. Step` for more text. It was meant as a list.
        becomes_list = re.match(r"\d+[.)] ", line) and (was[0], now[0]) == ((), ("ordered_list",))
        if was[1] != now[1] or (was[0] != now[0] and row not in nested and not becomes_list):
            yield f"{was[:2]} became {now[:2]}: {line}"
        elif last and now[2] == last[1] and was[2] != last[0]:
            yield f"joined to the block above: {line}"
        last = was[2], now[2]


def faults_of_each_action(view, doc, fact):
    start, end, last = fact.block.start, fact.block.end, family_end(doc, fact.block)
    for name, action in ACTIONS.items():
        if fact.state == "superseded" and name != "retract":
            continue
        after = view.after(action(view, doc.path, ref_to(doc, fact))).document(doc.path).text
        own = range(start, end)
        nested = range(end, last) if name == "retract" else ()
        statement = statement_of(doc, fact)
        if name == "extract":
            own = statement.extent
        elif name == "retract" and (statement.leads_list or statement.extent == statement.rows):
            own = rows_to_remove(doc, statement)
        for fault in faults(doc.text, after, own, nested):
            yield f"{name} at {doc.path}:{fact.line}: {fault}"


def with_file(view, path, data):
    return view.after(Plan("", (Change(path, None, data),)))


def test_generated_markdown_keeps_its_structure(open_store):
    view = open_store({"elsewhere.md": "# Elsewhere\n"}).view

    @examples(60)
    @given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))
    @example(["@ text\n\n    @ code"] * 2)
    def check(pieces):
        numbers = itertools.count()
        body = re.sub("@", lambda _: f"w{next(numbers)}", "\n\n".join(pieces))
        with_note = with_file(view, "a.md", f"---\ntags: [a, b]\n---\n# A\n\n{body}\n".encode())
        doc = with_note.document("a.md")
        found = [one for fact in doc.facts for one in faults_of_each_action(with_note, doc, fact)]
        assert found == [], body

    check()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Steps:\n1. one\n2. two", "Steps:\n2. two"),
        ("> one\n> two", "two"),
        ("Above\n- one\n\nBelow", "Above\nBelow"),
        ("Above\n- one\n- two", "Above"),
    ],
)
def test_the_judge_sees_a_broken_structure(before, after):
    own = [row for row, line in enumerate(before.split("\n")) if "one" in line]
    assert list(faults(before, after, own, ()))


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="MEMTEND_REAL_STORES names no folder.")
def test_the_facts_of_the_real_stores_keep_the_structure_around_them(open_store):
    """The judge parses the whole file for each fact, so a long file gets an even sample."""
    view, found, count = open_store({"elsewhere.md": "# Elsewhere\n"}).view, [], 0
    total = 0
    for file in sorted(REAL_STORES.rglob("*.md")):
        path = file.relative_to(REAL_STORES).as_posix()
        with_note = with_file(view, path, file.read_bytes())
        if with_note.card(path) and "⟦CRUX" not in with_note.document(path).text:
            doc = with_note.document(path)
            facts = doc.facts[:: 1 + len(doc.facts) * len(doc.text) // MOST_BYTES_JUDGED]
            count, total = count + len(facts), total + len(doc.facts)
            found += [one for fact in facts for one in faults_of_each_action(with_note, doc, fact)]
    print(f"{count:,} of {total:,} facts")
    assert count and not found, "\n".join(found)
