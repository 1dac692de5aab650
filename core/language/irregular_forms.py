"""Forms of one English word that stemming leaves apart."""

from memtend.core.language.analyzer import word_stem

# Forms that are more often other words (`left`, `rose`, `bit`, `ground`) are not here.
_FAMILIES = """
become became, begin began begun, break broke broken, bring brought, build built, buy bought,
catch caught, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
fight fought, find found, fly flew flown flies, forget forgot forgotten, freeze froze frozen,
get got gotten, give gave given, go goes going went gone, grow grew grown, hang hung, hear heard,
hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent,
lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, run ran, say said,
see saw seen, seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat,
sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum,
take took taken, teach taught, tell told, think thought, throw threw thrown, try tried,
understand understood, use used, wake woke woken, wear wore worn, win won, write wrote written,
die died dying death, child children, person people, man men, woman women, foot feet, tooth teeth,
mouse mice, wife wives, knife knives, shelf shelves, index indices, analysis analyses,
decide decision, choose choice, fail failure, marry marriage, describe description
"""
_FORMS: dict[str, set[str]] = {}
for _family in map(str.split, _FAMILIES.split(",")):
    for _word in _family:
        _FORMS.setdefault(word_stem(_word), set()).update(_family)


def other_forms(word: str) -> list[str]:
    return sorted(_FORMS.get(word_stem(word), ()))
