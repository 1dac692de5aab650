import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtend.core import MemtendError
from memtend.core.language.analyzer import start_of, word_stem


def paths(broker, query, **options):
    return [hit.path for hit in broker.search(query, **options)]


def notes(**facts):
    return {f"{name}.md": f"# Note\n\n- {fact}\n" for name, fact in facts.items()}


def test_title_then_keywords_then_facts_then_history(store):
    broker = store(
        {
            "a.md": "# Shed\n\n- Held a kiln, kiln, kiln   (superseded 2026-01-02)\n",
            "b.md": "# Yard\n\n- Has the kiln\n",
            "c.md": "# Oven\n\n**Keywords:** kiln\n\n- Very hot\n",
            "d.md": "# Old kiln\n\n- Very hot\n",
        }
    )
    hits = broker.search("kiln")
    assert [(hit.path, hit.line) for hit in hits] == [
        ("d.md", 1),
        ("c.md", 3),
        ("b.md", 3),
        ("a.md", 3),
    ]
    assert [hit.historical for hit in hits] == [False, False, False, True]


def test_a_hit_lands_on_the_current_fact(store):
    broker = store({"a.md": "# Shed\n\n- Kiln is gas (superseded 2026-01-02)\n- Kilns are wood\n"})
    (hit,) = broker.search("kiln")
    assert (hit.line, hit.snippet, hit.marks) == (4, "Kilns are wood", ("Kilns",))


def test_an_entry_ranks_above_its_archived_copy_and_its_index(store):
    text = "# Note\n\n- Kiln\n"
    broker = store({"INDEX.md": text, "archive/a.md": text, "z.md": text})
    assert paths(broker, "kiln") == ["z.md", "archive/a.md", "INDEX.md"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("glazing", "ab"),
        ("blue glaze", "ab"),
        ('"blue glaze"', "a"),
        ('"glaze blue"', ""),
        ("blue kettle", "ab"),
        ("porcel*", "c"),
        ("porcelian", "c"),
        ("Where does the porcelain come from?", "c"),
        ("orcela", "c"),
        ("zzzz", ""),
        ("", ""),
    ],
)
def test_stems_phrases_prefixes_and_typos(store, query, found):
    broker = store(notes(a="A blue glaze", b="Glazed the kettle blue", c="Porcelain is dear"))
    assert sorted(paths(broker, query)) == [f"{name}.md" for name in found]


def test_the_last_word_is_a_prefix_while_typing(store):
    broker = store(notes(a="The pot", b="The potter"))
    assert paths(broker, "pot") == ["a.md"]
    assert paths(broker, "pot", typing=True) == ["a.md", "b.md"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("clay tag:Café", ["shop/a.md"]),
        ('tag:"raw stuff"', ["shopping/b.md"]),
        ("clay type:tool", ["shop/a.md"]),
        ("clay in:shop", ["shop/a.md"]),
        ("clay source:inferred", ["shopping/b.md"]),
        ("source:stated", ["shop/a.md"]),
        ("red source:inferred", []),
        ("lay in:shopping", ["shopping/b.md"]),
        ("clay tag:none", []),
        ("clay -in:shop", ["shopping/b.md"]),
        ("-tag:cafe clay", ["shopping/b.md"]),
        ('clay -tag:"raw stuff"', ["shop/a.md"]),
        ("-type:tool", ["shopping/b.md"]),
        ("clay -source:inferred", ["shop/a.md"]),
        ("grey -source:inferred", []),
        ("lay -in:shopping", ["shop/a.md"]),
        ("clay in:shop -type:tool", []),
        ("clay -is:topic", []),
        ("-grey", ["shopping/b.md"]),
    ],
)
def test_filters(store, query, found):
    files = {
        "shop/a.md": "---\ntype: Tool\ntags: [cafe]\n---\n- 2026-01-02 · stated · Red clay\n",
        "shopping/b.md": "# B\n**Keywords:** raw stuff\n\n- 2026-01-02 · inferred · Grey clay\n",
    }
    assert paths(store(files), query) == found


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("京都", "来週は京都に行く"),
        ("cafe", "Meet at the Café"),
        ("café", "Meet at the Cafe\u0301"),
        ("كتاب", "هذا كِتَاب جديد"),
        ("किताब", "यह किताब नई है"),
        ("서울", "다음 주 서울에 간다"),
    ],
)
def test_other_scripts(store, query, text):
    (hit,) = store(notes(a="東京 कुतुब other", b=text)).search(query)
    assert hit.path == "b.md"
    assert hit.marks
    assert all(mark in hit.snippet for mark in hit.marks)


@pytest.mark.parametrize(
    ("form", "parts"),
    [
        ("src/api/auth.ts", "auth api src ts"),
        ("@acme/cli", "acme cli"),
        ("3.11.7", "7.11.3"),
        ("snake_case", "snake case"),
        ("C++", "C"),
        ("not", "note"),
    ],
)
def test_the_exact_form_comes_first(store, form, parts):
    broker = store(notes(a=f"{parts}, {parts}", b=f"We rely on {form}, as agreed last spring"))
    assert paths(broker, form)[0] == "b.md"


@pytest.mark.parametrize("query", ["NOT OR ", '"', "(", "*", "foo:", "tag:", "\\", "%", "🙂"])
def test_syntax_is_searched_as_text(store, query):
    assert paths(store(notes(a="Plain", b=f"It says {query} here")), query) == ["b.md"]


def test_limits(store):
    broker = store({f"{n}.md": "- Clay\n" for n in range(35)})
    assert [len(broker.search("clay", *limit)) for limit in ((), (3,), (0,))] == [20, 3, 35]
    with pytest.raises(MemtendError, match="2,000"):
        broker.search("x" * 2001)


ENDINGS = "s es ed ing y e ly ility ability ation ization ator ivity ical ness ful ence ment logy"


@given(st.text("abeilnotyz", max_size=5), st.lists(st.sampled_from(ENDINGS.split()), max_size=3))
@example("zedy", ["ability"])
def test_a_word_starts_as_its_stem_says(root, endings):
    word = root + "".join(endings)
    assert word.startswith(start_of(word_stem(word)))
