"""Secrets are bullets on screen until V reveals them."""

import pytest

from memtend.core.plan import Change
from memtend.tui.diffs import diff_lines
from memtend.tui.masking import Secrets

VALUE = "heron" + "-2207"
LINE = "q7Lm2Zr9Tb4Wx8Kd" * 2
KEY = "-----BEGIN PRIVATE" + " KEY-----\n" + f"{LINE}\n" * 6 + "-----END PRIVATE" + " KEY-----\n"


@pytest.fixture(autouse=True)
def hidden_again():
    yield
    Secrets.revealed = False


@pytest.mark.parametrize(
    ("body", "secret"),
    [
        (f"# Shed\n\n- The **password** is `{VALUE}`\n", VALUE),
        (f"---\npassword: {VALUE}\n---\n# Shed\n", VALUE),
        (f"# Shed\n\n| Host | Password |\n|---|---|\n| nas | {VALUE} |\n", VALUE),
        (f"# Shed\n\n```\n{KEY}```\n", LINE),
        (f"# Shed\n\n{KEY}", LINE),
    ],
)
def test_an_entry_is_masked_until_revealed(browse, open_store, body, secret):
    user = browse(open_store({"shed.md": body}, "plain"))
    assert "•" * len(secret) in user.press(".").screen
    assert secret not in user.screen
    assert secret in user.press("V").screen
    assert secret not in user.press("V").screen


def test_a_snippet_that_has_lost_the_label_is_masked(browse, open_store):
    user = browse(open_store({"shed.md": f"# Shed\n\n```\n{KEY}```\n"}, "plain"))
    user.press("/", "=" + LINE[:8], "enter")
    assert user.browser.index.hits
    assert LINE[8:16] not in user.screen


def test_the_editor_holds_the_real_text(browse, open_store):
    user = browse(open_store({"shed.md": f"# Shed\n\n- password: {VALUE}\n"}, "plain"))
    assert VALUE in user.press("e").screen


def test_a_diff_from_the_middle_of_a_key_is_masked():
    lines = KEY.split("\n")
    lines[4] = LINE[::-1]
    change = Change("shed.md", KEY.encode(), "\n".join(lines).encode())
    assert {text.plain for _, text in diff_lines([change])[1:]} <= {
        "•" * 32,
        "⋮",
        lines[0],
        lines[7],
    }


def test_erasing_a_removed_password_is_offered(browse, home):
    secret = "heron" + "-2207"
    user = browse({"a.md": f"# Shed\n\n- The password is {secret}\n- Stays\n"}).press("l", "x")
    assert "A secret was removed" in user.screen
    assert "erased from memtend's own history" in user.press("p", "enter").screen
    user.press("=purge", "enter")
    assert not any(secret.encode() in file.read_bytes() for file in home.rglob("blobs/*"))


AGAIN = {
    "shed.md": f"""# Shed

- The shed password is {VALUE}
- 2020-01-02 stated: Currently {VALUE} opens the side door
- The kiln room {VALUE} code is posted by the north gate
- The kiln room {VALUE} code is posted by the north gate
- The {VALUE} lock costs £40
- The {VALUE} lock costs £90
""",
    "inbox/a.md": f"- wifi password: {VALUE}\n- Try {VALUE} for guests\n",
}


@pytest.mark.parametrize(
    "keys", [["w"], ["i"], ["t"], ["C"], ["/", "=door", "enter", "D"], ["i", "n", "s"], ["o"]]
)
def test_a_secret_that_stands_again_without_its_label_is_masked(browse, open_store, keys):
    user = browse(open_store(AGAIN, "plain")).press(*keys)
    for _ in range(8 if keys in (["w"], ["i"]) else 1):
        assert VALUE not in user.screen and "“heron”" not in user.screen
        user.press("down")
