from support import tree, write


def test_import_asks_first_and_lists_what_it_skips(tmp_path, store, run, ask):
    vault = write(tmp_path / "vault", {"Ada Quill.md": "Keeps bees.\n", "Hives.md": "Three.\n"})
    before = tree(store)
    run("import", vault, status=3)
    assert "has no category" in run("import", vault, "--from", "x", status=3).stderr
    assert tree(store) == before
    done = ask("import", vault, "--in", "garden", "--yes")
    assert done["duplicates"] == [{"source": "Ada Quill.md", "path": "people/ada-quill.md"}]
    assert "· observed · Three." in (store / "garden/hives.md").read_text()
    assert "skipped" in run("import", vault).stdout


def test_sync_needs_a_source(tmp_path, store, run):
    assert "Give its folder" in run("sync", status=3).stderr
    run("sync", write(tmp_path / "agent", {"tides.md": "Sail on the ebb.\n"}))
    assert "Sail on the ebb." in (store / "sync/tides.md").read_text()


def test_export_includes_secrets_and_says_so(tmp_path, store, run):
    write(store, {"places/dock.md": "The wifi password is petrel-7718\n"})
    said = run("export", tmp_path / "out", "--in", "places").stderr
    assert "secrets are included" in said and str(tmp_path / "out") in said
    assert tree(tmp_path / "out") == {
        f"places/{p}": data for p, data in tree(store / "places").items()
    }
