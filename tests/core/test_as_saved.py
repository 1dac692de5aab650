"""A store means the same however an editor has saved it."""

import json
import re
from datetime import date

import pytest

from memtend.core.agents.crux.config import Config
from memtend.core.agents.registry import LAYOUTS
from memtend.core.checks.health import health_findings
from support import sample_of, tree, write


def respelled(pattern, by):
    return lambda text: re.sub(pattern, by, text, flags=re.MULTILINE).encode()


def dated(form):
    return respelled(r"(?<=^- )\d{4}-\d\d-\d\d", lambda day: f"{date.fromisoformat(day[0]):{form}}")


FORMS = {
    "CRLF": respelled("\n", "\r\n"),
    "CR": respelled("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, unmarked": lambda text: text.encode("utf-16-le"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines around": lambda text: f"\n{text}\n\n".encode(),
    "trailing spaces": respelled("\n", "  \n"),
    "wide list markers": respelled("^- ", "-   "),
    "capital headings": respelled("^## .*", lambda found: found[0].upper()),
    "slashed dates": dated("%Y/%m/%d"),
    "named months": dated("%d %b %Y"),
}


def meaning(broker):
    view = broker.view
    docs = list(view.documents(sorted(view.cards)))
    return {
        "layout": broker.layout.name,
        "settings": broker.layout.settings(view),
        "cards": [
            (c.path, c.title, c.role, c.type, c.tags) for c in map(view.card, sorted(view.cards))
        ],
        "facts": [(f.text.split(), f.date, f.source, f.state) for doc in docs for f in doc.facts],
        "links": [target for doc in docs for _, target in view.links(doc)],
        "findings": sorted((one.rule, one.path) for one in health_findings(view)),
    }


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_store_reads_the_same_in_every_form(name, tmp_path, open_store):
    files = tree(sample_of(name))
    expected = meaning(open_store(write(tmp_path / "original", files)))
    assert expected["layout"] == name
    for number, (form, save) in enumerate(FORMS.items()):
        resaved = {path: save(data.decode()) for path, data in files.items()}
        found = meaning(open_store(write(tmp_path / str(number), resaved)))
        if (name, form) == ("hermes", "trailing spaces"):  # The agent itself stumbles on these.
            strays = [("stray-separator", path) for path in sorted(files)]
            assert found == expected | {"findings": strays}
        elif (name, form) == ("codex", "blank lines around"):  # `v1` is no longer its first line.
            assert found == expected | {"findings": [("summary-version", "memory_summary.md")]}
        else:
            assert found == expected, form


@pytest.mark.parametrize("five", [5, "5", 5.0, " 5"])
def test_a_crux_config_is_read_as_it_was_meant(tmp_path, five):
    given = {
        "storage": {"memoriesDir": "notes\\kept "},
        "sizeUnit": "Bytes",
        "typeTransitions": {"idea": {"promoteAt": five}},
    }
    config = Config(tmp_path, json.dumps({"cruxMemories": given}).encode())
    assert (config.memories, config.unit, config.problems) == ("notes/kept", "bytes", [])
    assert config.promotion("idea") == ("learning", 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n// Ours\n"flags": []}', "line 2, column 1"),
        ('{"cruxMemories": {"sizeUnit": "KB"}}', "`sizeUnit` must be lines or bytes"),
        ('{"cruxMemories": {"typeTransitions": {"idea": {"promoteAt": "few"}}}}', "Using 5"),
    ],
)
def test_a_crux_config_that_cannot_be_read_names_the_cause(tmp_path, text, cause):
    (problem,) = Config(tmp_path, text.encode()).problems
    assert cause in problem
