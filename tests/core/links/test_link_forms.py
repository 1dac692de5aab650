"""Every written form of a link follows a rename, or the rename is refused with the cause."""

import json

import pytest

from memtend.core import MemtendError, archive, delete, merge, move
from memtend.core.text import namesakes
from support import text, write

OLD = {"Old Kiln.md": "# Old Kiln\n", "docs/x.md": "On x.\n"}


@pytest.mark.parametrize(
    ("written", "name", "mended"),
    [
        ("[r]: <Old Kiln.md>", "New Kiln", "[r]: <New Kiln.md>"),
        ("[it][r]\n\n[r]: Old%20Kiln.md#a 'T'", "a b", "[it][r]\n\n[r]: a%20b.md#a 'T'"),
        ("[a](<Old Kiln.md#top> 'T')", "C# (2)", "[a](<C%23 (2).md#top> 'T')"),
        ("[a](Old%20Kiln.md (T))", "50%41 [b]", "[a](50%2541%20%5Bb%5D.md (T))"),
        ("[the old\nkiln](Old%20Kiln.md)", "new", "[the old\nkiln](new.md)"),
        ("[[old kiln]] [[OLD-KILN|it]] [[old_kiln#a]]", "new", "[[new]] [[new|it]] [[new#a]]"),
        ("[[Old Kiln]](only when cold) [[Old Kiln]](hot)", "c", "[[c]](only when cold) [[c]](hot)"),
        ("[[1]](Old%20Kiln.md)", "new", "[[1]](new.md)"),
        ("<a href='Old Kiln.md'>it</a>", "Ada's", "<a href='Ada%27s.md'>it</a>"),
        ('<img alt="a" src="Old%20Kiln.md">', "new", '<img alt="a" src="new.md">'),
        ("---\nup: '[[Old Kiln]]'\n---", "Ada's Kiln", "---\nup: '[[Ada''s Kiln]]'\n---"),
        ('---\nup: "[[Old Kiln]]"\n---', "Ada's Kiln", '---\nup: "[[Ada\'s Kiln]]"\n---'),
        ("---\nup: '[k](<Old Kiln.md>)'\n---", "A's", "---\nup: '[k](<A''s.md>)'\n---"),
        ("---\nup: ['a\n  [[Old Kiln]]']\n---", "A's", "---\nup: ['a\n  [[A''s]]']\n---"),
        ("---\nup: Bo's [[Old Kiln]]\n---", "A's", "---\nup: Bo's [[A's]]\n---"),
        ('---\nup: "\\"a\\" [[Old\\u0020Kiln]]"\n---', "é", '---\nup: "\\"a\\" [[é]]"\n---'),
        ("\\[a](Old%20Kiln.md)", "new", "\\[a](Old%20Kiln.md)"),
    ],
)
def test_a_link_follows_a_rename(open_store, written, name, mended):
    broker = open_store({**OLD, "b.md": f"{written}\n"})
    linked = broker.view.backlinks("Old Kiln.md")
    broker.apply(move(broker.view, "Old Kiln.md", name))
    assert text(broker, "b.md") == f"{mended}\n"
    assert broker.view.backlinks(f"{name}.md") == linked


@pytest.mark.parametrize(
    ("written", "name", "mended"),
    [
        ("@docs/x.md and @./docs/x.md.", "notes/y", "@notes/y.md and @./notes/y.md."),
        ("See mem:docs/x.", "notes/y", "See mem:notes/y."),
        ("See mem:docs/x.", "a b", "See `mem:a b`."),
        ("bo@docs/x.md, mem:512", "notes/y", "bo@docs/x.md, mem:512"),
    ],
)
def test_a_bare_link_follows_a_rename(open_store, written, name, mended):
    broker = open_store({**OLD, "b.md": f"{written}\n"})
    broker.apply(move(broker.view, "docs/x.md", name))
    assert text(broker, "b.md") == f"{mended}\n"


@pytest.mark.parametrize(
    ("written", "name", "cause"),
    [
        ("[[x]]", "C# kiln", "cannot hold"),
        ("[[x]]", "a [b]", "cannot hold"),
        ("@docs/x.md", "a b", "cannot hold"),
        ("---\nup: [[x]]\n---", "a, b", "frontmatter"),
    ],
)
def test_a_name_that_a_link_cannot_hold_is_refused(open_store, written, name, cause):
    broker = open_store({**OLD, "b.md": f"{written}\n"})
    with pytest.raises(MemtendError, match=rf"b\.md:\d.*{cause}"):
        move(broker.view, "docs/x.md", name)


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Read [this][k] and [k].\n\n[k]: a.md\n", "Read this and k.\n"),
        ("Read <a href='a.md'>this</a>.\n", "Read this.\n"),
        ("Read [all of\nthis](a.md).\n", "Read all of\nthis.\n"),
        ("[[a]](only when cold)\n", "a(only when cold)\n"),
        ("---\nup: '[](a.md)'\n---\n", "---\nup: 'Ada''s: kiln'\n---\n"),
        ("---\nup: see [](a.md)\n---\n", "---\nup: see Ada s kiln\n---\n"),
    ],
)
def test_a_link_to_a_deleted_entry_becomes_words(open_store, written, left):
    broker = open_store({"a.md": "# Ada's: kiln\n", "b.md": written})
    broker.apply(delete(broker.view, "a.md"))
    assert text(broker, "b.md") == left


def test_a_moved_note_keeps_its_pictures_and_imports(open_store):
    links = '<img src="{0}p.png"> [![p]({0}p.png)]({0}b.md) @{0}b.md\n\n[p]: {0}p.png\n'
    broker = open_store({"a.md": links.format(""), "b.md": "", "p.png": b"\0"})
    broker.apply(archive(broker.view, "a"))
    assert text(broker, "archive/a.md") == links.format("../")


def test_in_a_vault_a_markdown_link_may_give_the_name_alone(open_store):
    broker = open_store(
        {".obsidian/app.json": "{}", "People/Ada.md": "", "n/b.md": "[b](Ada.md)\n"}
    )
    broker.apply(move(broker.view, "Ada", "Friends/"))
    assert text(broker, "n/b.md") == "[b](Ada.md)\n"
    broker.apply(move(broker.view, "Ada", "Friends/Ada Quill"))
    assert text(broker, "n/b.md") == "[b](Ada%20Quill.md)\n"


@pytest.mark.parametrize("indent", [None, "\t"])
def test_the_cards_of_a_canvas_follow(open_store, indent):
    def canvas(path, name):
        cards = [{"file": path}, {"text": f'"Hot"\n[[{name}]]'}, {"file": "docs/x.md"}]
        return json.dumps({"nodes": cards}, indent=indent, ensure_ascii=False)

    broker = open_store({**OLD, "Map.canvas": canvas("Old Kiln.md", "Old Kiln")})
    plan = move(broker.view, "Old Kiln.md", "shop/Ada's 100% é")
    broker.apply(plan)
    assert text(broker, "Map.canvas") == canvas("shop/Ada's 100% é.md", "Ada's 100% é")
    assert not plan.warnings


LEFT = """Read `kiln.md` first.
The kiln is hot, and [so](shop/kiln.md) is `other/kiln.md`, but not brick-kiln.md.
<!-- [[Kiln]] -->
```
cat shop/kiln
```
"""


def test_what_still_holds_the_old_name_is_listed(open_store):
    files = {"shop/kiln.md": "Hot\n", "other/kiln.md": "", "b.md": LEFT, "run.sh": "cat kiln.md\n"}
    view = open_store({**files, "oven.md": "Warm\n"}).view
    listed = "shop/kiln.md is still named in "
    both = (f"{listed}b.md:1, b.md:3, b.md:5.", f"{listed}run.sh:1.")
    assert move(view, "shop/kiln.md", "shop/stove").warnings == both
    assert merge(view, "shop/kiln.md", "oven", into="oven").warnings == both
    assert archive(view, "shop/kiln.md").warnings == (f"{listed}b.md:5.",)


def test_a_name_that_is_no_plain_word_is_listed_wherever_it_stands(open_store):
    files = {"old_kiln.md": "---\nname: old_kiln\n---\n", "b.md": "An old kiln.\nSee old_kiln.\n"}
    [warning] = move(open_store(files).view, "old_kiln", "new").warnings
    assert warning.endswith(" in b.md:2.")


def test_work_grows_in_step_with_the_files_of_one_name(open_store, tmp_path, monkeypatch):
    compared = []
    monkeypatch.setattr(namesakes, "caseless", lambda name: compared.append(name) or name.lower())

    def work(count):
        files = {f"f{n}/notes.md": "[[notes]] [[f0/notes]] [a](NOTES.md)\n" for n in range(count)}
        view = open_store(write(tmp_path / str(count), files)).view
        compared.clear()
        assert sum(len(view.backlinks(path)) for path in files) == count - 1
        assert len(move(view, "f0/notes.md", "f0/other").changes) == count
        return len(compared)

    assert 5 * work(10) < work(100) < 15 * work(10)
