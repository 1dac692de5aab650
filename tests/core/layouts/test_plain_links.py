import pytest

from memtend.core import merge, move
from support import text

NOTES = {
    "pantry/oats.md": "---\ntitle: Rolled Oats\npermalink: food/porridge-oats\n---\nJumbo\n",
    "pantry/grain.md": "---\ntitle: Grain\npermalink: food/grains\n---\n- [kind] Dry\n",
}
LINKS = [
    "- made_from [[Rolled Oats]] (soaked)",
    '- "goes with" [[rolled-oats]]',
    "- needs [[food/porridge-oats]]",
    "See [[memory://food/porridge-oats]].",
    "See [[pantry/oats]].",
    "See `mem:pantry/oats`.",
]


def leads_to(broker):
    return [path for _, path in broker.view.links(broker.view.document("meals/muesli.md"))]


@pytest.mark.parametrize("link", LINKS)
def test_a_link_resolves_and_survives_a_rename_and_a_merge(open_store, link):
    broker = open_store({**NOTES, "meals/muesli.md": f"{link}\n"})
    assert (broker.view.layout.name, leads_to(broker)) == ("plain", ["pantry/oats.md"])
    broker.apply(move(broker.view, "pantry/oats.md", "shelf/flakes.md"))
    assert leads_to(broker) == ["shelf/flakes.md"]
    assert (text(broker, "meals/muesli.md") == f"{link}\n") == ("pantry" not in link)
    broker.apply(merge(broker.view, "grain", "flakes", into="grain"))
    assert leads_to(broker) == ["pantry/grain.md"]
    assert broker.view.backlinks("pantry/grain.md") == ["meals/muesli.md"]


def test_addresses_keep_their_form(open_store):
    links = "[[memory://food/porridge-oats]] `mem:pantry/oats` [[Not Yet Written]]\n"
    broker = open_store({**NOTES, "meals/muesli.md": links})
    broker.apply(merge(broker.view, "grain", "oats", into="grain"))
    mended = "[[memory://food/grains]] `mem:pantry/grain` [[Not Yet Written]]\n"
    assert text(broker, "meals/muesli.md") == mended
