"""What is printed has its secrets masked, in JSON too."""

import pytest

VALUE = "heron" + "-2207"
FACT = f"- 2026-12-01 stated: The shed password is {VALUE}\n"


@pytest.fixture(autouse=True)
def planted(store, run):
    run("snapshot")
    (store / "people" / "shed.md").write_text(f"# Shed\n\n{FACT}")
    (store / "inbox" / "shed-note.md").write_text(FACT)


@pytest.mark.parametrize("command", ["show shed", "search shed", "changes --diff", "inbox"])
def test_output_is_masked_unless_asked(run, monkeypatch, command):
    printed = run(*command.split()).output
    assert VALUE not in printed
    assert "•" * len(VALUE) in printed
    assert VALUE not in run(*command.split(), "--json").output
    assert VALUE in run(*command.split(), "--json", "--reveal").output
    monkeypatch.setenv("MEMTEND_REVEAL", "1")
    assert VALUE in run(*command.split()).output


def test_reveal_lasts_for_one_command(run):
    assert VALUE in run("show", "shed", "--reveal").output
    assert VALUE not in run("show", "shed").output


def test_the_log_and_the_review_are_masked(run, ask):
    assert VALUE not in run("review").output
    run("rm", "shed", "--yes")
    assert f"password is {'•' * len(VALUE)}" in run("log", ask("log")[0]["id"]).output


@pytest.mark.parametrize(
    "command", ["search again", "show shed", "review --all", "rm shed --dry-run", "context again"]
)
def test_json_masks_a_secret_that_stands_again_without_its_label(run, store, command):
    (store / "people" / "shed.md").write_text(f"# Shed\n\n{FACT}- Try {VALUE} again\n")
    assert VALUE not in run(*command.split(), "--json").output


@pytest.mark.parametrize("as_json", [[], ["--json"]])
@pytest.mark.parametrize(
    "command",
    [
        "inbox",
        "review --all",
        "sort again --into shed",
        "retract shed again",
        "purge Odo --yes",
        "retract shed password",
    ],
)
def test_no_list_shows_a_secret_that_stands_again_without_its_label(run, store, command, as_json):
    again = f"- Odo tries {VALUE} again\n- Try the shed again with {VALUE}\n"
    (store / "people" / "shed.md").write_text(f"# Shed\n\n{FACT}{again}")
    (store / "inbox" / "shed-note.md").write_text(FACT + again)
    is_ambiguous = " again" in command
    assert VALUE not in run(*command.split(), *as_json, status=3 if is_ambiguous else 0).output


@pytest.mark.parametrize(
    "command", ["review --all", "review --all --json", "sort Note --into shed"]
)
def test_a_quote_is_not_cut_within_a_secret(run, store, command):
    key = "ghp_" + "q7Lm2Zr9Tb4Wx8Kd1c" * 2
    lines = "".join(f"- Note{' so' * n} {key}\n" for n in (20, 26, 58, 125))
    (store / "inbox" / "keys.md").write_text(lines)
    printed = run(*command.split(), status=3 if "sort" in command else 0).output
    assert "Note so" in printed and key[:8] not in printed
