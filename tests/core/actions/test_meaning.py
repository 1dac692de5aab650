"""A statement keeps its meaning, wherever an action takes it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memtend.core import (
    Broker,
    add,
    archive,
    edit,
    merge,
    move,
    restore,
    retract,
    sort,
    supersede,
)
from memtend.core.actions.extract import extract
from memtend.core.actions.facts import supersede_by
from memtend.core.actions.make_rule import make_rule
from memtend.core.checks.health import health_findings
from memtend.core.recall.prompt_context import context
from support import examples, text, write

HEAD = "---\nname: {0}\ndescription: About {0}\ntype: project\n---\n"
LEAD_INS = ["Never:", "**Never**", "Never", "## Never", "__Never:__", "Never:\n"]


@pytest.fixture
def claude(open_store):
    """A Claude store of these entries, which its index lists unless one is given."""

    def opened(index=None, **bodies):
        files = {f"{name}.md": HEAD.format(name) + body for name, body in bodies.items()}
        rows = "".join(f"- [{name}]({name}.md) — About {name}\n" for name in bodies)
        return open_store({"MEMORY.md": rows if index is None else index, **files}, "claude")

    return opened


@pytest.fixture
def rule(claude, tmp_path):
    """Make a rule of something, and return the instruction file and the entry afterwards."""

    def made(body, fact, rules="# Shop\n", **options):
        file = write(tmp_path / "shop", {"CLAUDE.md": rules}) / "CLAUDE.md"
        broker = claude(db=body)
        plan = make_rule(broker.view, "db", fact, file, **options)
        broker.apply(plan)
        left = text(broker, "db.md") if (broker.root / "db.md").exists() else None
        return file.read_text(), left, plan.warnings

    return made


def rules_found(broker):
    return [finding.rule for finding in health_findings(broker.view) if finding.severity != "info"]


@pytest.mark.parametrize("lead_in", LEAD_INS)
def test_a_rule_takes_its_lead_in_along(rule, lead_in):
    rules, left, _ = rule(f"{lead_in}\n- Run migrations on production\n- Drop tables\n", "migra")
    assert rules.index("Never") < rules.index("- Run migrations on production")
    assert "migrations" not in left and f"{lead_in}\n- Drop tables" in left


@pytest.mark.parametrize("lead_in", LEAD_INS)
def test_a_rule_joins_no_list_that_happens_to_end_the_file(rule, lead_in):
    old = f"# Shop\n\n{lead_in}\n- Force a push\n"
    rules, _, _ = rule("- Run the tests first\n- Keep it short\n", "the tests", old)
    assert f"{lead_in}\n- Force a push\n" in rules
    after = rules.partition("Force a push")[2]
    assert "Run the tests" not in after or "\n## " in after.partition("Run the tests")[0]


def test_a_lead_in_and_its_list_become_a_rule_together(rule):
    rules, left, _ = rule(
        "Keep it short.\n\nNever add it to:\n- the cart\n- the log\n", "Never add"
    )
    assert "Never add it to:\n- the cart\n- the log\n" in rules
    assert "the cart" not in left and "Keep it short" in left


def test_a_whole_entry_keeps_its_description_and_says_what_is_dropped(rule):
    rules, left, warnings = rule("- Use UTC\n\n## History\n- It was local time once\n", None)
    assert "About db" in rules and "- Use UTC" in rules and left is None
    assert warnings[0] == "Dropped with the entry: It was local time once"


def test_the_person_words_the_rule_of_a_whole_entry(rule):
    rules, _, warnings = rule("- Use UTC\n- Round down\n", None, text="- Use UTC")
    assert "- Use UTC" in rules and "Round down" not in rules
    assert "Dropped with the entry: Round down" in warnings


@pytest.mark.parametrize("lead_in", ["**Forbidden**", "Forbidden:", "Forbidden", "## Forbidden"])
def test_an_extracted_line_stays_forbidden(claude, lead_in):
    broker = claude(ann=f"{lead_in}\n- nuts\n- eggs\n", food="Likes:\n- figs\n")
    broker.apply(extract(broker.view, "ann", "nuts", "food"))
    food = text(broker, "food.md")
    assert food.index("- figs") < food.index("Forbidden") < food.index("nuts")


@pytest.mark.parametrize("ending", ["## Never\n- Skip a test\n", "Never:\n- Skip a test\n"])
def test_an_added_fact_goes_to_a_neutral_place(claude, ending):
    broker = claude(db=ending)
    broker.apply(add(broker.view, "db", "Back up on Fridays"))
    (added,) = [s for s in broker.view.document("db.md").statements if "Fridays" in s.text]
    assert not any("Never" in above.text for above in added.above)
    assert ending in text(broker, "db.md")


def test_an_inbox_item_is_filed_with_its_lead_in(claude):
    broker = claude(db="- Uses Postgres\n")
    write(broker.root, {"inbox/a.md": "Never:\n- Drop the orders table\n- Vacuum at noon\n"})
    broker.refresh()
    broker.apply(sort(broker.view, "Drop the orders", "db"))
    assert "Never: Drop the orders table" in text(broker, "db.md")
    assert text(broker, "inbox/a.md") == "Never:\n- Vacuum at noon\n"


def test_a_line_kept_from_a_diary_stays_rejected(open_store):
    day = "# Sunday\n\n## Decisions\nRejected:\n- Always deploy the shop on Fridays\n"
    broker = open_store({"MEMORY.md": "# Memory\n", "memory/2026-12-20.md": day}, "openclaw")
    broker.apply(sort(broker.view, "on Fridays", "MEMORY.md", copy=True))
    assert "Rejected: Always deploy the shop on Fridays" in text(broker, "MEMORY.md")


def test_context_a_prompt_keeps_lead_ins(claude):
    broker = claude(ann="- Likes figs\n\nForbidden:\n- nuts\n")
    assert "Forbidden: nuts" in context(broker, "nuts").text


@pytest.mark.parametrize(
    "index",
    [
        "Must read:\n- [a](a.md) — One\n\nObsolete:\n- [b](b.md) — Two\n",
        "- [a](a.md) — One\n- [b](b.md) — Two\n" + "".join(f"- Note {n}\n" for n in range(198)),
        "# Memory\r\n\r\n## Now\r\n\r\n- [a](a.md) — One,\r\n  two\r\n\r\n## Old\r\n- [b](b.md)",
        "- [b](b.md) — Two\n  - [a](a.md) — One\n- A note\n",
        "| Entry | Why |\n|---|---|\n| [a](a.md) | One |\n| [b](b.md) | Two |\n",
        "- [a](a.md), [b](b.md) — both need gloves\n",
    ],
    ids=["lead-in", "full", "crlf", "nested", "table", "shared"],
)
def test_a_restored_row_returns_to_its_place_to_the_byte(claude, index):
    broker = claude(index, a="- One\n", b="- Two\n")
    broker.apply(archive(broker.view, "a.md"))
    assert "(a.md)" not in text(broker, "MEMORY.md")
    broker.apply(restore(broker.view, "archive/a.md"))
    assert text(broker, "MEMORY.md") == index


def test_a_note_that_two_entries_share_stays_with_the_other(claude):
    index = "- [Glaze](a.md), [Kiln](b.md) — both need gloves\n"
    broker = claude(index, a="- One\n", b="- Two\n")
    broker.apply(archive(broker.view, "a.md"))
    assert text(broker, "MEMORY.md") == "- [Kiln](b.md) — both need gloves\n"


@pytest.mark.parametrize("into", ["a", "b"])
@pytest.mark.parametrize("marker", ["-", "1."])
def test_a_merge_keeps_a_step_that_is_repeated(claude, into, marker):
    steps = "".join(f"{marker} {step}\n" for step in ("Restart", "Clear the cache", "Restart"))
    broker = claude(a="- Log in\n", b=steps)
    broker.apply(merge(broker.view, "a", "b", into=into))
    assert steps in text(broker, f"{into}.md")


def test_a_merge_says_a_common_fact_once_with_its_later_date(claude):
    fact = "- 2026-0{}-01 · stated · Fires on Mondays\n"
    broker = claude(a=fact.format(1), b=fact.format(5) + "- Has a lid\n")
    broker.apply(merge(broker.view, "a", "b", into="a"))
    assert text(broker, "a.md").count("Mondays") == 1 and fact.format(5) in text(broker, "a.md")


def test_a_merge_keeps_equal_words_under_other_lead_ins_apart(claude):
    broker = claude(a="**Allowed**\n- nuts\n", b="**Forbidden**\n- nuts\n")
    broker.apply(merge(broker.view, "a", "b", into="a"))
    assert "**Allowed**\n- nuts\n" in text(broker, "a.md")
    assert "**Forbidden**\n- nuts\n" in text(broker, "a.md")


def test_supersede_leaves_no_old_order_for_the_agent(claude):
    broker = claude(db="- Always use npm\n- Keep it short\n")
    broker.apply(supersede(broker.view, "db", "npm", "Always use pnpm"))
    assert text(broker, "db.md").endswith("---\n- Always use pnpm\n- Keep it short\n")


@pytest.mark.parametrize("by_name", [True, False])
def test_a_successor_that_is_there_already_stands_once(claude, by_name):
    broker = claude(db="- Use npm\n- Use yarn\n")
    action = supersede_by if by_name else supersede
    broker.apply(action(broker.view, "db", "npm", "Use yarn"))
    assert text(broker, "db.md").endswith("---\n- Use yarn\n")


def test_a_source_is_kept_on_a_fact_without_a_date(claude):
    broker = claude(db="- Use npm\n")
    broker.apply(supersede(broker.view, "db", "npm", "Use yarn", source="inferred"))
    (fact,) = broker.view.document("db.md").facts
    assert (fact.text, fact.source) == ("Use yarn", "inferred")


def test_a_fact_that_is_retracted_from_codex_is_not_current(open_store, tmp_path):
    files = {
        "memory_summary.md": "v1\n",
        "MEMORY.md": "# Task Group: Shop\n\n- Deploy with rsync\n",
    }
    broker = open_store(files, "codex")
    broker.apply(retract(broker.view, "MEMORY.md", "rsync"))
    assert "rsync" not in context(broker, "deploy rsync").text


def test_a_file_that_an_index_names_in_prose_is_not_archived_in_silence(open_store):
    files = {"MEMORY.md": "Kiln rules are in kiln.md\n", "kiln.md": "# Kiln\n\n- Fire slowly\n"}
    broker = open_store(files, "gemini")
    plan = archive(broker.view, "kiln.md")
    broker.apply(plan)
    is_mended = " kiln.md" not in text(broker, "MEMORY.md")
    assert is_mended or any("MEMORY.md:1" in warning for warning in plan.warnings)


@pytest.mark.parametrize(
    ("link", "mended"),
    [
        ("[[kiln#Slow]]", "[[kiln#Gentle fire]]"),
        ("[it](kiln.md#slow)", "[it](kiln.md#gentle-fire)"),
    ],
)
def test_a_link_follows_its_heading_or_is_reported(open_store, link, mended):
    kiln = "# Kiln\n\n## Slow\n- Ten hours\n"
    broker = open_store({"kiln.md": kiln, "a.md": f"See {link}\n"}, "plain")
    broker.apply(edit(broker.view, "kiln.md", kiln.replace("Slow", "Gentle fire")))
    assert text(broker, "a.md") == f"See {mended}\n" and rules_found(broker) == []
    write(broker.root, {"kiln.md": kiln.replace("Slow", "Other words")})
    broker.refresh()
    assert rules_found(broker) == ["dead-link"]


def test_a_move_mends_a_link_reference_of_foam(open_store):
    note = 'See [[kiln]]\n\n[kiln]: kiln.md "Kiln"\n'
    broker = open_store({"kiln.md": "# Kiln\n", "a.md": note}, "plain")
    broker.apply(move(broker.view, "kiln.md", "oven.md"))
    assert text(broker, "a.md") == 'See [[oven]]\n\n[oven]: oven.md "Kiln"\n'


def test_a_note_that_a_listed_hub_lists_is_listed(claude):
    hub = "- [a](a.md) — One\n- [b](b.md) — Two\n"
    broker = claude("- [hub](hub.md) — Pottery\n", hub=hub, a="- One\n", b="- Two\n", c="- Odd\n")
    assert [finding.path for finding in health_findings(broker.view) if finding.choices] == ["c.md"]


TITLES = ["{}:", "**{}**", "**{}:**", "{}", "## {}", "- {}:"]
SHAPES = st.lists(st.tuples(st.sampled_from(TITLES), st.integers(1, 3)), min_size=1, max_size=3)


def written(shapes, titles, prefix):
    """Lists under titles of any form. Each item is one made-up word, which names its list."""
    blocks = []
    for at, (form, count) in enumerate(shapes):
        indent = "  " if form.startswith("- ") else ""
        items = [f"{indent}- {prefix}{at}x{number} stands here" for number in range(count)]
        blocks.append("\n".join([form.format(titles[at]), *items]))
    return "\n\n".join(blocks) + "\n"


def read_above(notes, word):
    """What a reader takes to bear on a word, by markdown-it: its own item, the items around that,
    the one-word title of its list, and the last heading.
    """
    (node,) = [
        node
        for node in SyntaxTreeNode(MarkdownIt().parse(notes)).walk()
        if node.type == "inline" and word in node.content
    ]
    said = [node.content]
    while node.parent.parent:
        node = node.parent
        if node.type == "list_item":
            said.append(node.children[0].children[0].content)
    before = node.parent.children[: node.parent.children.index(node)]
    if before and before[-1].type == "paragraph" and node.type == "bullet_list":
        said += [one.content for one in before[-1].children if " " not in one.content]
    headings = [one.children[0].content for one in before if one.type == "heading"]
    return " ".join(said), " ".join(headings[-1:])


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return lambda: tmp_path_factory.mktemp("meaning")


@examples(80)
@given(SHAPES, SHAPES, st.integers(0, 2), st.sampled_from(["extract", "rule", "merge", "sort"]))
def test_a_moved_statement_stands_under_an_equal_lead_in_or_carries_it(
    folders, mine, theirs, at, action
):
    at %= len(mine)
    own, others = ["Forbidden", "Allowed", "Rejected"], ["Never", "Wanted", "Avoid"]
    source = "inbox/a.md" if action == "sort" else "a.md"
    files = {source: written(mine, own, "ours"), "b.md": written(theirs, others, "theirs")}
    root, word = write(folders(), {"MEMORY.md": "", **files}), f"ours{at}x0"
    is_nested = mine[at][0].startswith("- ")  # Then the inbox has one item, with its children.
    with Broker.open(root, "claude") as broker:
        plans = {
            "extract": lambda view: extract(view, "a.md", word, "b.md"),
            "rule": lambda view: make_rule(view, "a.md", word, root / "b.md"),
            "merge": lambda view: merge(view, "a.md", "b.md", into="b.md"),
            "sort": lambda view: sort(view, own[at] if is_nested else word, "b.md"),
        }
        broker.apply(plans[action](broker.view))
        after = text(broker, "b.md")
    near, heading = read_above(after, word)
    assert own[at] in near + heading, after
    assert not any(title in near for title in others), after
    assert "Never" not in heading and "Avoid" not in heading, after
    for number, _ in enumerate(theirs):  # And what was there means what it did.
        word = f"theirs{number}x0"
        assert read_above(after, word) == read_above(files["b.md"], word), after
