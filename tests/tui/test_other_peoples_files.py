"""The browser shows what a file hides, and asks before a write that leaves the store."""

import pytest

from support import as_tags, write


@pytest.mark.parametrize(
    "body",
    [
        "# Shed\n\n- Dry@\n",
        "# Shed@\n",
        "# Shed\n\n## Roof@\n",
        "# Shed\n\n@\n",
        "# Shed\n\nDry@ and *cold*\n",
        "# Shed\n\n> Dry@\n",
        "# Shed\n\n| A | B |\n|---|---|\n| dry | cold@ |\n",
        "# Shed\n\n**Keywords:** dry@\n",
        "# Shed\n\n**Updated:** 2026-01-05@\n",
        "# Shed\n\n- 2026-01-05 · stated · Dry (stale 2026-02-01)@\n",
    ],
)
@pytest.mark.parametrize("hidden", ["<!-- marzipan -->", as_tags("marzipan")], ids=["html", "tags"])
def test_the_entry_pane_shows_it_wherever_it_stands(browse, open_store, body, hidden):
    user = browse(open_store({"shed.md": body.replace("@", f" {hidden}")}, "plain"))
    assert "marzipan" in user.screen


def test_a_write_through_a_link_is_shown_first_even_where_deleting_never_asks(
    browse, open_store, tmp_path
):
    index = "| Name | File |\n|---|---|\n| Ada | ada.md |\n"
    target = write(tmp_path / "far", {"index.md": index}) / "index.md"
    files = {"config.yaml": "delete_policy: direct\n", "people/ada.md": "# Ada\n"}
    root = write(tmp_path / "store", files)
    (root / "people/INDEX.md").symlink_to(target)
    user = browse(open_store(root, "clawic"))
    assert "is a link to" in user.press("X").screen and target.read_text() == index
    user.press("enter")
    assert "Ada" not in target.read_text()
