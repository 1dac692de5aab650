"""Random notes and names, with markdown-it and PyYAML as judges of what a change did."""

import html
import posixpath
import random
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from markdown_it import MarkdownIt

from memtend.core import MemtendError, delete, move
from memtend.core.plan import Change, Plan
from support import LONG

MARKDOWN = MarkdownIt("commonmark").enable("table")
SEEDS = range(2000 if LONG else 50)
OLD = "shop/Old Kiln.md"
PIECES = [*"abé王 '#%&;,()[]{}`!@$+=^~_-.", "%20", "&amp;", " #", "''"]
URL_LINKS = [
    "[{w}]({url})",
    '[{w}]({url}#top "{w}")',
    "[{w}](<{path}>)",
    "![{w}]({url})",
    "[{w}][ref]",
    '<a href="{url}">{w}</a>',
    "<a href='{path}'>{w}</a>",
]
WIKILINKS = ["[[Old Kiln]]", "[[old-kiln#{w}]]", "[[shop/Old Kiln]]({w} {w})"]
PLACES = [
    "{w} {} {w}.",
    "- {w}. {w} {}",
    "> {w} **{}**",
    "| {w} | {w} |\n|-|-|\n| {w} {w} {w} | {} |",
]
FIELDS = ["{w}: '{w} {}'", '{w}: "{}"', "{w}:\n  - '{}'\n  - {w}", "{w}: {w} {}", "{w}: |\n  {}"]


def filled(template, rng, **values):
    """Fill each `{w}` with a word that stands nowhere else."""
    text = re.sub(r"\{w\}", lambda _: f"w{rng.getrandbits(40)}", template)
    return re.sub(r"\{(\w*)\}", lambda found: values[found[1] or "link"], text)


def random_note(rng, folder, wiki):
    path = posixpath.relpath(OLD, folder or ".")
    values = {"path": path, "url": path.replace(" ", "%20")}

    def placed(places, links):
        link = filled(rng.choice(links + WIKILINKS if wiki else links), rng, **values)
        return filled(rng.choice(places), rng, link=link)

    fields = "\n".join(placed(FIELDS, [URL_LINKS[0], URL_LINKS[2]]) for _ in range(2))
    body = "\n\n".join(placed(PLACES, URL_LINKS) for _ in range(4))
    return f"---\n{fields}\n---\n{body}\n\n[ref]: <{path}>\n"


def as_read(text, folder, entry):
    """The HTML of some markdown, with each link that leads to the entry replaced by a mark."""

    def marked_url(found):
        url = urlsplit(html.unescape(found[2]))
        path = posixpath.normpath(posixpath.join(folder, unquote(url.path)))
        return f"ENTRY#{url.fragment}" if path == entry and not url.scheme else found[0]

    def marked_wikilink(found):
        name, bare = found[1].replace("old-kiln", "Old Kiln"), entry.removesuffix(".md")
        return "ENTRY" if name in (bare, posixpath.basename(bare)) else found[0]

    text = re.sub(r"\[\[([^\[\]#|]+)(?=[#|]|\]\])", marked_wikilink, text)
    return re.sub(r"(?:href|src)=([\"'])(.*?)\1", marked_url, MARKDOWN.render(text))


def whole_as_read(note, folder, entry):
    _, front, body = note.split("---\n", 2)
    fields = yaml.safe_load(front).items()
    lists = {key: value if isinstance(value, list) else [value] for key, value in fields}
    read = {key: [as_read(one, folder, entry) for one in value] for key, value in lists.items()}
    return read, as_read(body, folder, entry)


def test_after_a_rename_every_link_leads_to_the_entry_and_nothing_else_changes(open_store):
    view, moved = open_store({OLD: "Hot\n"}).view, 0
    for seed in range(len(SEEDS) * 4):
        rng = random.Random(seed)
        folder = rng.choice(["", "shop", "far/away"])
        source, note = posixpath.join(folder, "b.md"), random_note(rng, folder, seed % 2)
        name = rng.choice(["", "shop/", "a b/"]) + f"x{''.join(rng.choices(PIECES, k=3))}y.md"
        store = with_file(view, source, note)
        try:
            after = store.after(move(store, OLD, name))
        except MemtendError as error:
            assert seed % 2 and f"{source}:" in str(error), "Only a wikilink has no escapes."
            continue
        moved += 1
        before = whole_as_read(note, folder, OLD)
        assert str(before).count("ENTRY") == 6
        assert whole_as_read(after.document(source).text, folder, name) == before, seed
        assert after.backlinks(name) == [source]
    assert moved > len(SEEDS) * 2


@pytest.mark.parametrize("layout", ["claude", "plain"])
def test_after_a_delete_only_the_words_of_its_own_row_are_lost(open_store, layout):
    view = open_store({OLD: "Hot\n", "glaze.md": "Safe\n"}, layout).view
    for seed in SEEDS:
        rng = random.Random(seed)
        own = filled(rng.choice(["{}", "**{}** — {w}, {w}", "🔥 {}: {w}"]), rng, link="{}")
        own = own.format(filled(rng.choice(URL_LINKS), rng, path=OLD, url="shop/Old%20Kiln.md"))
        rows = [filled("[{w}](glaze.md) — {w}.", rng) for _ in range(rng.randrange(3))]
        rows.insert(rng.randint(0, len(rows)), own)
        listing = rng.choice(["- ", "1. ", "- [ ] "]) + rng.choice([" · ", "\n- "]).join(rows)
        index = f"{random_note(rng, '', wiki=False)}\n{listing}\n"
        store = with_file(view, "MEMORY.md", index)
        left = store.after(delete(store, OLD)).document("MEMORY.md").text
        assert shown_words(left) == shown_words(index) - Counter(re.findall(r"w\d+", own)), seed
        assert "Kiln.md" not in left and "[ref]" not in left


def shown_words(note):
    """The words of the frontmatter's values, and those that a reader sees."""
    _, front, body = note.split("---\n", 2)
    shown = re.sub(r' title="\w+"', "", MARKDOWN.render(body))
    return Counter(re.findall(r"w\d+", f"{yaml.safe_load(front)} {shown}"))


def with_file(view, path, text):
    return view.after(Plan("", (Change(path, None, text.encode()),)))
