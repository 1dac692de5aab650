import json

import pytest
from projects import CODE, STORE, choose, questions, start

from repositories import needs_git
from support import text

pytestmark = needs_git
PACKAGE = {
    "version": "3.0.0",
    "packageManager": "pnpm@9.1.0",
    "engines": {"node": ">=24"},
    "dependencies": {"react": "^19.1.0", "next": "15.2.1", "tailwindcss": "^4.0.0"},
}
PINS = {
    ".nvmrc": "\ufeffv24.1.0\r\n",
    "package.json": json.dumps(PACKAGE, indent=2),
    "api/pyproject.toml": '[project]\nrequires-python = ">=3.12"\ndependencies = ["django==5.1"]\n',
    "go.mod": "module shop\n\ngo 1.24\n",
    "Gemfile.lock": "GEM\n  specs:\n    rails (8.1.3)\n      rack (>= 2.2)\n",
    "tests/fixtures/.python-version": "3.9\n",
}


@pytest.fixture
def store(tmp_path, open_store):
    def opened(line, pins=PINS):
        project = start(tmp_path / "shop", {"a.md": f"- {line}\n"}, CODE | pins)
        return open_store(project / STORE, "claude")

    return opened


@pytest.mark.parametrize(
    ("line", "mended", "pin"),
    [
        ("Runs on Node.js 20.11.0", "Runs on Node.js 24.1.0", ".nvmrc:1"),
        ("**Node:** v20 in CI", "**Node:** v24 in CI", ".nvmrc:1"),
        ("The shop is React 18 with Next.js 15", "The shop is React 19 with Next.js 15", "json:8"),
        ("Styles are Tailwind CSS 3", "Styles are Tailwind CSS 4", "package.json"),
        ("We use `pnpm@8.6.0`", "We use `pnpm@9.1.0`", "package.json:3"),
        ("The API is Python 3.9", "The API is Python 3.12", "api/pyproject.toml:2"),
        ("Django 4.2 serves it", "Django 5.1 serves it", "api/pyproject.toml:3"),
        ("Built with Go 1.21", "Built with Go 1.24", "go.mod:3"),
        ("Rails 8.1.2 and Hotwire", "Rails 8.1.3 and Hotwire", "Gemfile.lock:3"),
    ],
)
def test_another_version_is_raised_with_its_pin(store, line, mended, pin):
    broker = store(line)
    (found,) = questions(broker)
    (reason,) = found.reasons
    assert (found.rule, found.suggests) == ("version", False) and pin in reason.sentence
    assert reason.lines[reason.marked.start - reason.first].strip()
    broker.apply(choose(broker, found, "r"))
    assert text(broker, "a.md") == f"- {mended}\n" and questions(broker) == []


def test_versions_that_agree_limits_history_and_counts_are_left(store):
    lines = [
        *("Node 24", "Node.js 24.1", "React 19.2.0", "Python 3.13", "Rails 8", "Postgres 12"),
        *("Node 18+", "Needs at least Node 18", "We were on Node 20", "Node 20 → Node 24"),
        *("React 16.8 introduced hooks", "Never use Node 20", "Next 3 steps", "Go 3 times"),
        *("See node 3 of the graph", "Version 2.0 is out", "rack 1.0 is pinned by nobody"),
    ]
    assert questions(store("\n- ".join(lines))) == []


def test_one_package_of_several_that_agrees_is_enough(store):
    old = {"till/package.json": json.dumps({"dependencies": {"react": "^18.2.0"}})}
    assert questions(store("The till is React 18", PINS | old)) == []


def test_a_compatible_release_allows_later_minor_versions(store):
    pins = {"pyproject.toml": '[project]\nrequires-python = "~=3.11"\n'}
    assert questions(store("The API is Python 3.12", pins)) == []
