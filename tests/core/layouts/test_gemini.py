from memtend.core.actions import entries
from support import layout_findings, text, write

FILES = {
    "MEMORY.md": "- Tests need the fake clock.\n- Rings: see /w/memory/rings.md\n",
    "rings.md": "# Rings\n\n- Two letters, five digits\n",
    "skills/ring/SKILL.md": "# Ring a bird\n",
    ".inbox/private/draft.md": "# Draft\n",
}


def opened(tmp_path, open_store, more=None):
    return open_store(write(tmp_path / ".gemini/tmp/ringback/memory", FILES | (more or {})))


def test_a_store_is_known_by_its_place_and_its_patches_and_skills_are_skipped(tmp_path, open_store):
    store = opened(tmp_path, open_store)
    assert (store.layout.name, sorted(store.view.cards)) == ("gemini", ["MEMORY.md", "rings.md"])


def test_any_mention_lists_a_file(tmp_path, open_store):
    store = opened(tmp_path, open_store, {"ings.md": "# Meadows\n"})
    assert [(one.rule, one.path) for one in layout_findings(store)] == [("not-indexed", "ings.md")]


def test_a_new_entry_gets_a_row_that_follows_it(tmp_path, open_store):
    store = opened(tmp_path, open_store)
    store.apply(entries.new(store.view, "Nets", description="Mesh sizes"))
    store.apply(entries.set_fields(store.view, "nets", {"title": "Mist", "description": "Poles"}))
    assert text(store, "MEMORY.md").startswith(FILES["MEMORY.md"])
    assert text(store, "MEMORY.md").endswith("- [Mist](nets.md) — Poles\n")
