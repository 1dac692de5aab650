from memtend.core.plan import Change
from memtend.tui.diffs import diff_lines
from support import write

KILN = "---\nupdated: 2026-01-02\n---\n# Kiln\n\n## Firing\n\n- Dry\n- Load\n- Seal\n- Cone 6\n"
CHANGES = [
    Change("kiln.md", KILN.encode(), KILN.replace("6\n", "7\n").replace("-02", "-09").encode()),
    Change("INDEX.md", b"- Kiln, 4\n", b"- Kiln, 5\n", upkeep=True),
]


def plain(lines):
    return [f"{lead}{text}".strip() for lead, text in lines]


def test_a_diff_names_its_heading_and_folds_the_bookkeeping():
    assert plain(diff_lines(CHANGES)) == [
        "edit    kiln.md",
        "⋮ under “Firing”",
        "- Load",
        "- Seal",
        "- - Cone 6",
        "+ - Cone 7",
        "",
        "Also updates the date of kiln.md, INDEX.md",
    ]


def test_a_date_is_folded_when_it_stands_beside_the_change():
    before = b"**Updated:** 2026-01-02\n- Dry\n"
    after = b"**Updated:** 2026-01-09\n- Dry\n- Load\n"
    lines = plain(diff_lines([Change("kiln.md", before, after)]))
    assert [line for line in lines if line.startswith("+")] == ["+ - Load"]
    assert lines[-1] == "Also updates the date of kiln.md"


def test_bookkeeping_is_shown_when_asked_for_or_alone():
    assert {"+ updated: 2026-01-09", "+ - Kiln, 5"} < set(plain(diff_lines(CHANGES, fold=False)))
    assert "+ - Kiln, 5" in plain(diff_lines(CHANGES[1:]))


def test_each_part_of_a_wrapped_line_has_its_sign(browse):
    user = browse({"kiln.md": KILN}, (80, 24))
    write(user.browser.broker.root, {"kiln.md": f"{KILN}- {'Vent it. ' * 15}\n"})
    page = [line.partition("│")[2] for line in user.press("w").screen.split("\n")]
    added = [line.strip() for line in page if "Vent" in line]
    assert len(added) > 1 and all(line.startswith("+ ") for line in added)
