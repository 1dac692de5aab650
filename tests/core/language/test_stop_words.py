import pytest

from memtend.core.language.analyzer import content_terms


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Dice que para el horno", {"dice", "horno"}),
        ("Der Ofen ist nicht warm", {"ofen", "warm"}),
        ("The dog was in the war, and had a son", {"dog", "war", "son"}),
        ("Sell van", {"sell", "van"}),
    ],
)
def test_a_text_loses_the_stop_words_of_its_own_language(text, terms):
    assert content_terms(text) == terms
