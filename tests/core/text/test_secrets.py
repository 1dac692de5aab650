"""Key-shaped strings are put together at run time, so that no file holds one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.core.text.secrets import find_secrets, masked, secret_values
from support import PROJECT, REAL_STORES, SAMPLE

NOISE = "q7Lm2Zr9Tb4Wx8Kd" * 4
ARMOUR = "-----{} RSA PRIVATE" + " KEY-----"


def card(start, length=16):
    body = (start + "73920581" * 2)[: length - 1]
    doubled = "".join(str(int(d) * (2 - i % 2)) for i, d in enumerate(reversed(body)))
    return body + str(-sum(map(int, doubled)) % 10)


def in_fours(text):
    return " ".join(text[at : at + 4] for at in range(0, len(text), 4))


ACCOUNT = "5550" * 4 + "17"
IBAN = f"DE{98 - int(ACCOUNT + '131400') % 97:02}{ACCOUNT}"


@pytest.mark.parametrize(
    ("around", "value", "kind"),
    [
        ("é 鍵 {}.", "ghp" + "_" + NOISE[:36], "an API key"),
        ("`{}`", "sk-" + "ant-api03-" + NOISE, "an API key"),
        ("id={}", "AK" + "IA" + "Q7LM2ZR5TB4WX3KD", "an API key"),
        ("bot {} here", "55501234" + ":AA" + NOISE[:33], "an API key"),
        ("{}", ".".join(["ey" + "J" + NOISE[:12]] * 2 + [NOISE]), "a token"),
        (
            f"{ARMOUR.format('BEGIN')}\n{{}}\n{ARMOUR.format('END')}",
            f"{NOISE}\n{NOISE}\nAb==",
            "a private key",
        ),
        ("redis://app:{}@db.invalid/0", "otter" + "lamp", "a password"),
        ("the wifi password is {}.", "heron-2207", "a password"),
        ("The password for the shed router is {}, I think", "Heron!gate", "a password"),
        ("**Password:** {}", "heron2207", "a password"),
        ('{{"db_password": "{}"}}', "heron2207", "a password"),
        ('passphrase: "{}"', "otter lamp quince ferry", "a password"),
        ("| password | {} |", "heron2207", "a password"),
        ("| Host | Password |\n|---|---|\n| nas01x | {} |", "heron2207", "a password"),
        ("Door PIN is {}.", "4821", "a PIN"),
        ("?token={}&page=2", NOISE[:20], "a token"),
        ("Authorization: Bearer {}", NOISE[:24], "a token"),
        ("MILL_API_KEY={}", NOISE[:16], "an API key"),
        ("client secret: {}", NOISE[:16], "a secret"),
        ("Recovery codes:\n- {}\n\nKeep safe", "7h2k-9q4m\n- 3x8c-5v1b", "a recovery code"),
        ("Visa {} 09/29", in_fours(card("4")), "a card number"),
        ("2026-03-04 {}.", card("37", 15), "a card number"),
        ("Pay {} SOON", in_fours(IBAN), "a bank account number"),
        ("SSN: {}", "900-" + "55-0142", "a government id"),
        ("Her passport number is {} and new", "X5550142", "a government id"),
    ],
)
def test_the_span_is_just_the_value(around, value, kind):
    text = around.format(value)
    assert [(s.kind, text[s.start : s.end]) for s in find_secrets(text)] == [(kind, value)]


@pytest.mark.parametrize(
    "text",
    [
        "fixed in " + "9fceb02d" * 5,
        "run 3f2b8c1e-7a4d-4e09-b1c6-5d8e2f0a9b37",
        "the password is in the vault",
        "The password is in 1Password. The password is 1Password-managed.",
        "password was changed to 2026-03-04; the password is 12-character",
        "api key: <your-key-1234>, API_KEY=$API_KEY_2, token: ${TOKEN_2026_A}",
        "password: xxxxxx1, secret = process.env.S3_SECRET, password: [REDACTED]",
        "token = read_token_v2(path), password: Optional[str], secret: S3_SECRET_NAME",
        "max_token: 128000, pin: 3.11.7, spin is 4000, cache key: user-1234-profile",
        "postgres://user:password@localhost:5432/db and https://host.invalid:8080/a@b",
        "at 1766648706123456 or 20261221093000, ISBN 978-1-55501-234-2",
        "sk-learn-pipeline-notes-2026-draft and ghp" + "_" + "x" * 36,
        "passport 2031-04-02, backup codes are in the safe",
        ARMOUR.format("BEGIN") + " starts such a file",
        card("9"),
        card("4")[:-1] + str((int(card("4")[-1]) + 1) % 10),
        IBAN[:-1] + "8",
    ],
)
def test_lookalikes_pass(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("root", [SAMPLE, PROJECT / "cli" / "samples", REAL_STORES])
def test_no_alarm_in_ordinary_stores(root):
    if not root.exists():
        pytest.skip("these stores are not on this machine")
    texts = [p.read_bytes().decode(errors="replace") for p in root.rglob("*") if p.is_file()]
    assert texts
    assert [t[s.start - 30 : s.end] for t in texts for s in find_secrets(t)] == []


def test_an_excerpt_is_masked_by_what_its_file_holds():
    known = secret_values("password: heron2207")
    assert masked("…n2207 or heron2207 or hero…", known) == "…••••• or ••••••••• or ••••…"


PIECES = ["password", " is ", ": ", "heron2207", "\n", "İ", "\udc80", "|", "AA00", card("4"), " "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_masking_changes_the_spans_and_nothing_else(text):
    inside = [at for _, start, end in find_secrets(text) for at in range(start, end)]
    assert inside == sorted(set(inside))
    hidden = ("•" if at in inside and c not in "\r\n" else c for at, c in enumerate(text))
    assert masked(text) == "".join(hidden)
