import os
import random
import shutil

import pytest
from whoosh.index import open_dir
from whoosh.query import Term

from support import write

FILES = {"a.md": "# Kiln\n\n- Fired the porcelain\n", "b.md": "# Café\n\n- Sells stories\n"}


def paths(broker, query, **options):
    return [hit.path for hit in broker.search(query, **options)]


def shards(home):
    return {file.parent for file in home.rglob("entries.json")}


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("porcelain kiln", "a.md"),
        ("firing", "a.md"),
        ("porc", "a.md"),
        ('"the porcelain"', "a.md"),
        ("café sells", "b.md"),
        ("story", "b.md"),
    ],
)
def test_search_answers_before_any_index_exists(store, home, query, path):
    assert paths(store(FILES), query, wait=False, typing=True) == [path]
    assert not shards(home)


@pytest.mark.parametrize("wait", [True, False])
def test_a_change_that_keeps_size_and_mtime_is_seen(store, wait):
    broker = store(FILES)
    assert paths(broker, "porcelain") == ["a.md"]
    before = (broker.root / "a.md").stat()
    write(broker.root, {"a.md": FILES["a.md"].replace("porcelain", "stoneware")})
    os.utime(broker.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))

    assert paths(broker, "stoneware", wait=wait) == ["a.md"]
    for gone in ("porcelain", "porcelian", "porc*"):
        assert paths(broker, gone, wait=wait) == []


@pytest.mark.parametrize("literal", [True, False])
def test_text_that_has_gone_is_not_shown_even_without_a_sweep(store, literal):
    broker = store(FILES)
    broker.update_index()
    write(broker.root, {"a.md": "# Kiln\n"})
    (broker.root / "b.md").unlink()
    for query in ("porcelain", "sells"):
        assert paths(broker, query, refresh=False, literal=literal) == []


def test_a_change_adds_a_shard_and_small_shards_are_pooled(store, home):
    broker = store({f"{n}.md": "- Clay\n" for n in range(20)})
    broker.update_index()
    first = shards(home)
    for n in range(12):
        write(broker.root, {f"{n}.md": "- Glaze\n"})
        assert len(paths(broker, "glazes")) == n + 1
        assert n or first < shards(home)
    assert len(shards(home)) <= 6
    assert len(paths(broker, "clay")) == 8


def test_many_files_are_indexed_by_worker_processes(open_store, home):
    broker = open_store({f"{n}.md": f"- Café number{n}\n" for n in range(150)})
    progress = []
    broker.update_index(lambda done, total: progress.append((done, total)))

    assert (progress[0], progress[-1]) == ((0, 150), (150, 150))
    assert len(paths(broker, "cafe", limit=0, wait=False)) == 150
    assert paths(broker, "number149") == ["149.md"]
    assert not list(home.rglob("building-*"))


DAMAGE = {
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "half zeroed": lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["*.seg", "*.toc", "words.txt", "entries.json", "catalog.db"])
def test_a_damaged_cache_is_rebuilt(open_store, home, name, damage):
    with open_store(FILES) as broker:
        broker.update_index()
    (file,) = home.rglob(name)
    file.write_bytes(DAMAGE[damage](file.read_bytes()))

    broker = open_store(broker.root)
    assert [paths(broker, query) for query in ("cafe", "porcelian")] == [["b.md"], ["a.md"]]
    assert paths(broker, "the porc", literal=True) == ["a.md"]


def test_a_shard_is_an_index_that_whoosh_itself_can_search(store, home):
    store(FILES).update_index()
    (shard,) = shards(home)
    with open_dir(str(shard)).searcher() as searcher:
        assert searcher.doc_count() == 2
        assert [hit.docnum for hit in searcher.search(Term("current", "stori"))] == [1]
        assert [hit.docnum for hit in searcher.search(Term("title", "kiln"))] == [0]


def test_a_shard_that_another_process_unlinked_is_answered_for(store, home):
    broker = store(FILES)
    assert paths(broker, "porcelain") == ["a.md"]
    shutil.rmtree(*shards(home))
    assert paths(broker, "porcelain", wait=False) == ["a.md"]


def test_a_word_that_only_an_old_version_had_is_taken_for_a_typo(store):
    broker = store(FILES | {"c.md": "- Porcelian\n"})
    assert paths(broker, "porcelian") == ["c.md"]
    write(broker.root, {"c.md": "- Tea\n"})
    assert paths(broker, "porcelian") == ["a.md"]


def test_a_shard_without_a_single_word_is_searched(store):
    broker = store({"-.md": "..."})
    assert paths(broker, "kiln") == []
    write(broker.root, FILES)
    assert paths(broker, "kiln") == ["a.md"]


def test_shards_old_versions_and_unindexed_entries_give_exactly_the_matches(open_store):
    chance = random.Random(1)
    words = ["kiln", "clay", "glaze", "wheel", "slip", "ash", "tong", "bisque"]
    held = {}
    broker = open_store({"empty.md": ""})
    for indexed in (True, True, True, False):
        for number in chance.sample(range(90), 40):
            title, keyword, *rest = held[f"{number}.md"] = chance.choices(words, k=4)
            text = f"# {title}\n\n**Keywords:** {keyword}\n\n- {' '.join(rest)}\n"
            write(broker.root, {f"{number}.md": text})
        broker.refresh()
        if indexed:
            broker.update_index()

    for _ in range(15):
        asked = set(chance.sample(words, chance.randint(2, 3)))
        every = {path for path, own in held.items() if asked <= set(own)}
        some = {path for path, own in held.items() if asked & set(own)}
        found = paths(broker, " ".join(sorted(asked)), limit=0, wait=False)
        assert set(found[: len(every)]) == every
        assert sorted(found) == sorted(some)
