from support import text, tree, write


def test_import_goes_by_category_and_reviews_each_duplicate(tmp_path, user, sample):
    notes = {"people/Ada Quill.md": "Keeps bees.\n", "people/Ivo Tarn.md": "Knows [[Ada Quill]].\n"}
    vault = write(tmp_path / "vault", notes | {"boats/Heron.md": "Leaks.\n"})
    before = tree(vault)
    user.press("ctrl+p", "=import", "enter").press("=~/vault", "enter")
    assert "1 new · 1 duplicate" in user.screen
    assert "Keeps bees." in user.press("=people", "enter").screen
    user.press("m").press("enter").press("enter")
    assert "2 imported" in user.screen
    assert "· observed · Keeps bees." in text(sample, "people/ada-quill.md")
    assert "[[ada-quill|Ada Quill]]" in text(sample, "people/ivo-tarn.md")
    assert not (sample.root / "boats").exists() and tree(vault) == before


def test_sync_shows_its_copy_first(tmp_path, user, sample):
    write(tmp_path / ".claude/projects/-quay/memory", {"tides.md": "Sail on the ebb.\n"})
    user.press("ctrl+p", "=sync", "enter").press("enter")
    assert not (sample.root / "sync").exists()
    user.press("enter")
    assert "Sail on the ebb." in text(sample, "sync/tides.md")


def test_export_names_the_outside_path(tmp_path, user, sample):
    user.press("ctrl+p", "=export", "enter").press("enter").press("=~/copy", "enter")
    assert "a purge will not reach the copy" in user.screen
    user.press("enter")
    assert tree(tmp_path / "copy") == tree(sample.root)
