"""What a merge must keep beside the words. markdown-it is the judge, and not our own scanner."""

import re
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memtend.core import merge
from memtend.core.text.document import Document
from memtend.core.text.pooling import pool_body
from support import REAL_STORES, examples, text

footnote = pytest.importorskip("mdit_py_plugins.footnote")
PARSER = MarkdownIt("commonmark").enable("table").use(footnote.footnote_plugin)


class Reading:
    """All that a body says: each item under its lead-ins, each numbered list, each other line."""

    def __init__(self, body):
        root = SyntaxTreeNode(PARSER.parse(body))
        self.notes = {node.meta["id"]: node for node in root.walk() if node.type == "footnote"}
        self.claims = set()
        trail, title, lead_in = {}, "", ""
        for number, node in enumerate(root.children):
            if node.type == "heading" and (number or node.tag != "h1"):
                trail = {tag: name for tag, name in trail.items() if tag < node.tag}
                trail[node.tag] = self.words(node).casefold().strip(": ")
            if node.type in ("heading", "hr"):
                title = ""
            elif node.type == "paragraph":
                self.claims.update(self.words(node).split("\n"))
                last = node.children[0].content.split("\n")[-1]
                if re.fullmatch(r"\*\*[^*]+\*\*:?", last):
                    title = last
                lead_in = last if last.endswith(":") else ""
                continue
            elif node.type != "footnote_block" and node.type != "html_block":
                self.read(node, (*trail.values(), title, lead_in))
            lead_in = ""

    def read(self, node, above):
        if node.type == "bullet_list":
            parts = node.children
        elif node.type == "table":
            above += (self.words(node.children[0]),)
            parts = [row for row in node.walk() if row.type == "tr"]
        else:
            parts = [node]
        for words in map(self.words, parts):
            # A dated fact means the same under the title as under `## Facts`.
            is_loose = above == ("facts", "", "") and re.match(r"\(\d{4}-\d\d-\d\d ", words)
            self.claims.add((*(above[1:] if is_loose else above), node.attrs.get("start"), words))

    def words(self, node):
        """With each reference and footnote replaced by what it resolves to."""
        if node.type == "footnote_ref":
            return f"<{self.words(self.notes[node.meta['id']])}>"
        if node.type == "softbreak":
            return "\n"
        inner = "".join(map(self.words, node.children)) if node.children else node.content
        if node.type == "link":
            return f"<{inner}|{node.attrs['href']}>"
        return f"({inner})" if node.type in ("list_item", "td", "th") else inner


def body_of(doc):
    heads = {row for label in doc.header_labels for row in range(*label.block[1:3])}
    rows = range(doc.front.end, len(doc.lines))
    return "\n".join(doc.lines[row] for row in rows if row not in heads) + "\n"


def assert_nothing_is_lost(first, second, pooled):
    said = Reading(body_of(pooled)).claims
    for doc in (first, second):
        assert Reading(body_of(doc)).claims - said == set()
        words = set(re.findall(r"[^\W\d_]+", body_of(doc).casefold()))
        aliases = f"{doc.title} {doc.heading.title if doc.heading else ''}"  # Not in the body.
        assert words <= set(re.findall(r"[^\W\d_]+", f"{pooled.text} {aliases}".casefold()))


def pooled_text(first, second):
    return pool_body(
        Document("a.md", first.encode()), Document("a.md", second.encode())
    ).data.decode()


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [
        ("Allowed:\n- nuts\n", "Forbidden:\n- nuts\n", "Allowed:\n- nuts\n\nForbidden:\n- nuts\n"),
        ("Allowed:\n- nuts\n", "Allowed:\n* nuts\n* figs\n", "Allowed:\n- nuts\n- figs\n"),
        ("Allowed:\n- nuts\n", "- nuts\n", "- nuts\n\nAllowed:\n- nuts\n"),
        ("**Yes**\n\n- nuts\n", "**No**\n\n- nuts\n", "**Yes**\n\n- nuts\n\n**No**\n\n- nuts\n"),
        ("- Yes\n  - nuts\n", "- No\n  - nuts\n", "- Yes\n  - nuts\n- No\n  - nuts\n"),
        (
            "1. Wet\n2. Dry\n",
            "1. Dry\n2. Fire\n",
            "1. Wet\n2. Dry\n\n<!-- -->\n\n1. Dry\n2. Fire\n",
        ),
        ("1. Wet\n2. Dry\n", "1. Wet\n2. Dry\n", "1. Wet\n2. Dry\n"),
        (
            "> [!tip] Do\n> Run\n",
            "> [!bug] No\n> Run\n",
            "> [!tip] Do\n> Run\n\n> [!bug] No\n> Run\n",
        ),
        ("Cat\n", "A\n# Use\nB\n# Care\nC\n", "Cat\n\nA\n## Use\nB\n## Care\nC\n"),
        ("## Gin\nCold\n", "### Tea\nHot\n", "## Gin\nCold\n\n## Tea\nHot\n"),
        ("- Cat (re-checked 2026-01-05)\n", "- Cat\n", "- Cat (re-checked 2026-01-05)\n"),
        ("- Cat\n", "- Cat <!-- project: x -->\n", "- Cat\n- Cat <!-- project: x -->\n"),
        ("Cat\n§\nDog\n", "Dog\n§\nHen\n", "Cat\n§\nDog\n§\nHen\n"),
        ("```\nls\n", "Cat\n", "```\nls\n```\n\nCat\n"),
        ("A\r\n", "B\n", "A\r\n\r\nB\r\n"),
        (
            "Hot[^1]\n\n[^1]: Ada\n",
            "Hot[^1] `[^1]`\n\n[^1]: Bob\n",
            "Hot[^1]\n\nHot[^1-2] `[^1]`\n\n[^1]: Ada\n\n[^1-2]: Bob\n",
        ),
        (
            "[a][1]\n\n[1]: https://a.example\n",
            "[b][1] [1] [1][]\n\n[1]: https://b.example\n",
            "[a][1]\n\n[b][1-2] [1][1-2] [1][1-2]\n\n"
            "[1]: https://a.example\n\n[1-2]: https://b.example\n",
        ),
        ("A[^1]\n\n[^1]: Ada\n", "B[^1]\n\n[^1]: Ada\n", "A[^1]\n\nB[^1]\n\n[^1]: Ada\n"),
    ],
)
def test_pooling(first, second, result):
    assert pooled_text(first, second) == result


def test_a_block_id_is_renamed_only_if_it_would_stand_twice(open_store):
    broker = open_store(
        {
            "a.md": "- Cone six ^c6\n- Same ^s\n",
            "b.md": "- Cone ten ^c6\n- Same ^s\n- See [[#^c6]]\n",
            "c.md": "[[a#^c6]] [[b#^c6|ten]] [[b#^s]]\n",
        }
    )
    broker.apply(merge(broker.view, "a", "b", into="a"))
    pooled = "- Cone six ^c6\n- Same ^s\n- Cone ten ^c6-2\n- See [[#^c6-2]]\n"
    assert text(broker, "a.md").endswith(pooled)
    assert text(broker, "c.md") == "[[a#^c6]] [[a#^c6-2|ten]] [[a#^s]]\n"


# Few words, so that the two entries often say the same in different places.
WORD = st.sampled_from(["nuts", "figs", "oats", "rye[^1]", "[tea][ref]", "[ref]"])
SHAPES = st.sampled_from(
    [
        "## Diet",
        "## Facts",
        "### Diet",
        "### Notes",
        "**Weekdays**",
        "**Sundays**",
        "Allowed:",
        "Allowed:\n- @\n- @",
        "Forbidden:\n\n- @",
        "Steps:\n1. @\n2. @",
        "1. @\n2. @\n   - @",
        "- @\n- @",
        "* @",
        "- @\n  - @",
        "- @\n\n  More @.",
        "- 2025-01-02 · stated · @",
        "Some @.",
        "> @\n> - @",
        "| K | V |\n|---|---|\n| @ | @ |",
        "```\n@\n```",
        "---",
    ]
)


@st.composite
def bodies(draw):
    shapes = "\n\n".join(draw(st.lists(SHAPES, max_size=7)))
    body = re.sub("@", lambda _: draw(WORD), shapes)
    note, site = draw(st.sampled_from(["Ada", "Bob", "See [ref]"])), draw(st.sampled_from("ab"))
    reference = draw(st.sampled_from([f"[ref]: https://{site}.example\n", ""]))
    body = body if reference else body.replace("[tea][ref]", "tea")
    return f"# A\n\n{body}\n\n[^1]: {note}\n\n{reference}"


@examples(300)
@given(bodies(), bodies())
@example("Allowed:\n- [ref]\n\n[ref]: https://a.example\n", "Allowed:\n- [ref]\n")
def test_each_statement_keeps_its_lead_in_its_list_and_its_references(first, second):
    first, second = (Document("a.md", body.encode()) for body in (first, second))
    assert_nothing_is_lost(first, second, pool_body(first, second))
    assert pool_body(first, first).text == first.text


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
def test_pairs_of_real_entries():
    docs = [Document("a.md", file.read_bytes()) for file in sorted(REAL_STORES.rglob("*.md"))]
    assert docs
    for first, second in pairwise(docs):
        assert_nothing_is_lost(first, second, pool_body(first, second))
