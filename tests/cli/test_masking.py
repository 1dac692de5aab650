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
