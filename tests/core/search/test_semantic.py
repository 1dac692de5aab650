"""Search by meaning, with the real model."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from driver import driving
from memtend.core.errors import MemtendError
from memtend.core.purge.choices import choose_places
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.search.as_of import AsOf
from support import PROJECT, tree, write

embedding = pytest.importorskip("memtend.core.search.embedding", reason="needs the semantic extra")

MODELS = PROJECT / ".venv" / "models"  # Shared by all runs, so that it is downloaded once.
SETTING = {"config.yaml": "search_backend: semantic\n"}
FILES = {
    "people/tam.md": "# Tam Okoro\n\n## Notes\n\n- 2026-03-01 · stated · Works as a dentist\n",
    "people/ilya.md": "# Ilya Marsh\n\n- 2026-05-01 · observed · Has a beagle puppy\n- Sails\n",
    "work/ledger.md": "# Ledger\n\n- 2026-06-01 · stated · Invoices are stored in Postgres\n",
}


@pytest.fixture(autouse=True)
def model(monkeypatch):
    """The files of the default model."""
    monkeypatch.setenv("HF_HUB_CACHE", str(MODELS))
    try:
        return embedding._files(embedding.DEFAULT, MODELS)
    except (ImportError, MemtendError) as error:
        pytest.skip(str(error))


@pytest.fixture
def embedded(monkeypatch):
    """The passages that go to the model."""
    texts, packed = [], embedding.Model.packed
    monkeypatch.setattr(embedding.Model, "packed", lambda m, t: texts.append(t) or packed(m, t))
    return texts


@pytest.fixture
def store(open_store):
    return open_store(FILES, "clawic")


def found(broker, query, **options):
    return [hit.path for hit in broker.search(query, **{"semantic": True} | options)]


def vectors(home):
    return {file: file.read_bytes() for file in home.glob("cache/stores/*/*/vectors/*/*")}


def python(*args):
    ran = subprocess.run([sys.executable, *args], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def test_it_finds_a_fact_in_other_words_and_cites_it(store):
    before = tree(store.root)
    assert store.search("teeth") == []
    (hit,) = store.search("teeth", semantic=True)
    assert (hit.path, hit.line, hit.snippet) == ("people/tam.md", 5, "Works as a dentist")
    assert (hit.date, hit.source) == ("2026-03-01", "stated")
    assert tree(store.root) == before and store.notices == []


@pytest.mark.parametrize("query", ["volcano eruption", "zzqqxx", "memo", "?", "", "\ud800"])
def test_a_query_with_nothing_near_it_has_no_hits(store, query):
    assert found(store, query) == []


def test_entries_with_nothing_to_embed_are_still_found_by_word(open_store):
    broker = open_store(FILES | {"saw.md": "# Saw\n", "empty.md": "", "odd.md": b"\0\xff"})
    assert found(broker, "saw")[0] == "saw.md" and found(broker, "dog") == ["people/ilya.md"]


def test_the_word_itself_comes_before_its_meaning(open_store):
    broker = open_store(FILES | {"saw.md": "# Saw\n\n- The blade has lost two teeth\n"})
    assert found(broker, "teeth") == found(broker, "teeth", limit=0) == ["saw.md", "people/tam.md"]
    assert found(broker, "teeth", limit=1) == ["saw.md"]


def test_meaning_never_lifts_a_hit_above_one_with_every_word(open_store):
    stray = "# Shed\n\n- The saw has lost its teeth\n- A vice is called the dentist\n"
    near = "# Dentist\n\n- The dentist fills and cleans molars\n"
    broker = open_store(FILES | {"archive/shed.md": stray, "near.md": near}, "clawic")
    hits = broker.search("dentist teeth", semantic=True)
    assert [hit.path for hit in hits] == ["archive/shed.md", "near.md", "people/tam.md"]
    assert hits[0].score >= 1 > hits[1].score > hits[2].score


RUSSIAN = {"a.md": "- Печь стоит во дворе\n", "b.md": "- Новая печь\n", "c.md": "- Чай остыл\n"}


@pytest.mark.parametrize("query", ["печь", "Где стоит печь?", "печь kiln 2026", "печи"])
def test_the_english_model_leaves_a_query_in_another_script_alone(open_store, query):
    broker = open_store(RUSSIAN)
    assert broker.search(query, semantic=True) == broker.search(query) != []


def test_the_english_model_takes_a_query_with_one_foreign_name(store):
    assert found(store, "pet dog Илья") == ["people/ilya.md"]


def test_another_model_is_trusted_with_any_script(open_store, model, monkeypatch):
    folder = write(Path.home() / "own", {"tokenizer.json": model[1].read_bytes()})
    shutil.copy(model[0], folder / "model.onnx")
    monkeypatch.setenv("MEMTEND_MODEL", "~/own")
    broker = open_store(RUSSIAN)
    assert broker.search("печь", semantic=True) != broker.search("печь")


def test_filters_phrases_and_the_day_still_hold(store):
    for query in ("dog in:people", "dog source:observed"):
        assert found(store, query) == ["people/ilya.md"]
    for query in ("dog in:work", "dog source:stated", "dog tag:pets", '"dog"'):
        assert found(store, query) == []
    assert found(store, "dog", literal=True) == found(store, "dog", as_of=AsOf("2026-04-01")) == []
    assert found(store, "dog", as_of=AsOf("2026-05-01")) == ["people/ilya.md"]


def test_text_that_has_left_the_file_finds_nothing(store):
    assert found(store, "dog")
    write(store.root, {"people/ilya.md": "# Ilya Marsh\n\n- Sails\n"})
    (store.root / "people/tam.md").unlink()
    for query in ("dog", "teeth"):
        assert found(store, query, refresh=False, wait=False) == []


def test_only_changed_text_is_embedded_again(store, open_store, embedded, home):
    found(store, "dog")
    embedded.clear()
    write(store.root, {"people/ilya.md": FILES["people/ilya.md"] + "- Plays the cello\n"})
    assert found(open_store(store.root, "clawic"), "violin") == ["people/ilya.md"]
    assert embedded == ["Plays the cello"] and len(vectors(home)) == 3
    assert not any(b"cello" in data or b"ilya" in data for data in vectors(home).values())


def test_it_answers_while_it_is_being_built(store):
    seen = []

    def progress(done, total):
        counts = [
            len(found(store, query, wait=False)) for query in ("dog", "teeth", "billing database")
        ]
        seen.append((done, total, sum(counts), found(store, "postgres", wait=False)[0]))

    store.update_index(progress, semantic=True)
    assert seen == [(n, 3, n, "work/ledger.md") for n in (1, 2, 3)]


def test_damaged_vectors_are_made_again(store, open_store, home):
    found(store, "dog")
    whole = vectors(home)
    for (file, data), cut in zip(whole.items(), (0, 4, -1), strict=True):
        file.write_bytes(data[:cut])
    assert found(open_store(store.root, "clawic"), "dog") == ["people/ilya.md"]
    assert vectors(home) == whole


def test_a_model_from_a_folder_replaces_the_vectors(store, open_store, model, home, monkeypatch):
    found(store, "dog")
    old = vectors(home)
    folder = write(Path.home() / "own", {"tokenizer.json": model[1].read_bytes() + b"\n"})
    shutil.copy(model[0], folder / "model.onnx")
    monkeypatch.setenv("MEMTEND_MODEL", "~/own")
    assert found(open_store(store.root, "clawic"), "dog") == ["people/ilya.md"]
    assert len(vectors(home)) == 3 and not old.keys() & vectors(home).keys()


def test_a_purge_erases_vectors_even_when_they_are_not_in_use(store, open_store, home):
    store.update_index(semantic=True)
    before, other = vectors(home), open_store(store.root, "clawic")
    matches = choose_places(survey(other.view, Subject("beagle")), also=["people/ilya.md:3"])
    other.apply(purge(other.view, matches))
    assert len(vectors(home)) == 2 and vectors(home).items() < before.items()
    assert found(store, "dog") == []


def test_a_purge_during_embedding_leaves_no_vector(store, home, monkeypatch):
    packed = embedding.Model.packed

    def interrupted(model, text):
        if "beagle" in text:
            store.apply(purge(store.view, survey(store.view, Subject("beagle"))))
        return packed(model, text)

    monkeypatch.setattr(embedding.Model, "packed", interrupted)
    store.update_index(semantic=True)
    assert len(vectors(home)) == 2


@pytest.mark.parametrize("name", ["./absent", "./broken", "not a name"])
def test_without_the_model_it_says_so_once_and_searches_by_words(store, monkeypatch, name):
    write(Path("broken"), {"model.onnx": "x", "tokenizer.json": "{"})
    monkeypatch.setenv("MEMTEND_MODEL", name)
    for _ in range(2):
        assert store.search("dentist", semantic=True) == store.search("dentist") != []
    (notice,) = store.notices
    assert name.removeprefix("./") in notice


def test_without_the_extra_it_says_so_once_and_searches_by_words(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert found(store, "dentist") == ["people/tam.md"] and found(store, "teeth") == []
    (notice,) = store.notices
    assert "memtend[semantic]" in notice


def test_a_downloaded_model_is_loaded_without_asking_the_hub(store, monkeypatch):
    import huggingface_hub

    offline, download = [], huggingface_hub.hf_hub_download

    def watched(*args, **options):
        offline.append(options["local_files_only"])
        return download(*args, **options)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", watched)
    assert found(store, "dog") and offline == [True, True]


def test_search_by_words_imports_none_of_the_extra(store):
    code = f"""
import sys, memtend.cli.search, memtend.core.search.semantic, memtend.tui.app
assert memtend.core.Broker.open({str(store.root)!r}, "clawic").search("dentist")
print({{"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}} & sys.modules.keys())
"""
    assert python("-c", code) == "set()\n"


def test_the_command_takes_the_flag(store):
    out = python(
        "-m", "memtend.cli", "search", "dog", "--semantic", "--json", "--store", store.root
    )
    assert [hit["path"] for hit in json.loads(out)] == ["people/ilya.md"]


def test_the_setting_turns_it_on_in_the_browser_too(open_store):
    broker = open_store(FILES | SETTING, "clawic")
    with driving(broker) as user:
        assert user.go_to("teeth").browser.path == "people/tam.md"
        assert "embedding" not in user.screen
    assert found(broker, "dog", semantic=None) and not found(broker, "dog", semantic=False)


def test_the_browser_says_when_the_model_is_missing(open_store, monkeypatch):
    monkeypatch.setenv("MEMTEND_MODEL", "./absent")
    with driving(open_store(FILES | SETTING, "clawic")) as user:
        assert user.toast.count("Searching by words") == 1
