from projects import choose, entry, questions

from support import text


def unlisted(count, index=""):
    files = {f"note{n}.md": entry(f"About pot {n}", f"Pot {n} is blue") for n in range(count)}
    return files | {"MEMORY.md": f"# Memory\n{index}"}


def test_twenty_of_a_kind_are_one_question_with_a_list(open_store):
    broker = open_store(unlisted(20), "claude")
    (found,) = questions(broker, "Tidying")
    assert len(found.members) == len(found.reasons) == 20 and found.suggests
    broker.apply(choose(broker, found, "f"))
    assert text(broker, "MEMORY.md").count("](note") == 20
    assert questions(broker, "Tidying") == []


def test_a_repair_that_overfills_the_index_is_never_suggested(open_store):
    full = "".join(f"- Line {n}\n" for n in range(199))
    found = [
        one for one in questions(open_store(unlisted(1, full), "claude"), "Tidying") if one.choices
    ]
    assert [(one.rule, one.suggests) for one in found] == [("not-indexed", False)]
