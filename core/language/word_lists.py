"""English words that help to tell a name from the words around it. All are in lower case."""

from memtend.core.language.analyzer import STOP_WORDS


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MONTHS = word_set(
    "january february march april may june july august september october november december"
)
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
CALENDAR = MONTHS | WEEKDAYS
TITLES = word_set("mr mrs ms mx miss dr prof professor sir dame aunt uncle")

# What the names of notes are made of, beside their subject: `user_ann_lee.md`, `ann-lee-notes.md`.
_NOTE_WORDS = word_set(
    "user agent project feedback reference memory index note notes history archive profile person "
    "people entity topic contact meeting call log old copy draft today yesterday tomorrow"
)

# Beside a name, such a word does not make it a longer one, even with a capital.
NO_PART_OF_A_NAME = (STOP_WORDS | CALENDAR | TITLES | _NOTE_WORDS) - {"will", "may", "april"}

# Given names that often stand before another one. At the start of a sentence, where any word has
# a capital, only these are taken for the start of a longer name.
FIRST_OF_TWO_NAMES = word_set(
    "ana ann anna anne betty billy carol emma hans jan jean jo john jose juan karl lee lily luis "
    "maria marie mary paul peggy rose sara sarah"
)

# Names of people and products that are everyday words too, and the words of our own files.
ORDINARY_WORDS = (
    STOP_WORDS
    | CALENDAR
    | _NOTE_WORDS
    | word_set(
        "amber angel apple art ash autumn baker banks bar basil bear bell berry bill bird bishop "
        "black bob bond brook brown buck bud bush butler candy carol carter chance chase cherry "
        "chip chuck clay cliff cole cook crystal daisy dale dawn day dean don dot drew duke earl "
        "faith fern field fisher flint ford forest fox frank gene ginger glen grace grant gray "
        "green grey guy hall harmony hazel heath heather hill holly honey hope house hunt hunter "
        "iris ivy jack jade jay jet joy king kit knight lake lance lane light lily little long "
        "love major mark marsh mason matt max melody mercy miles miller moon moss nick north olive "
        "page park pat patience pearl penny pepper piper poppy porter potter power price prince "
        "rain ray reed rich river rob robin rock rose ruby rusty sage sandy scarlet shell short "
        "sky smith snow spring star stone storm strong sue summer sunny swift victor violet wade "
        "walker ward warren wells west white willow winter wolf wood woods wren young "
        "access bun chrome code cursor dart edge excel express flask go hub jest linear make meta "
        "nest next node notion office oracle react render rust safari signal slack spark square "
        "stripe target teams windows word zoom "
        "card data file files key kind link links name path purge redo size source table text "
        "undo version"
    )
)
