"""A purge's matches as a Sheet, grouped by who is meant, to decide what becomes of each."""

from collections.abc import Sequence

from memtend.core.errors import MemtendError
from memtend.core.language.name_matches import FORM_LABELS
from memtend.core.purge.choices import honour_kept
from memtend.core.purge.mentions import Fate, Mention
from memtend.core.purge.redaction import fact_to_reword
from memtend.core.purge.survey import Survey
from memtend.core.sheet import EDIT, KEEP, REMOVE, Decision, Decisions, Row, Sheet
from memtend.core.text.document import Document
from memtend.core.text.names import one_line
from memtend.core.text.ref import Ref

_KEYS: dict[Fate, str] = {"keep": KEEP, "redact": "r", "delete": REMOVE}
_KINDS = {
    "file": "the whole file",
    "name": "the file's name",
    "section": "the whole section",
    "fact": "about them",
    "row": "their row",
}


class MatchSheet:
    def __init__(self, found: Survey) -> None:
        self._found = found
        self._positions: dict[int, int] = {}  # By row: the place of its mention in the survey.
        rows: list[Row] = []
        docs = {path: Document(path, data) for path, data in found.seen.items()}
        groups: dict[str, list[int]] = {label: [] for label in FORM_LABELS.values()}
        for position, mention in enumerate(found.mentions):
            groups.setdefault(group_of(mention), []).append(position)
        for label, group in groups.items():
            if group:
                sureness = "certain" if found.mentions[group[0]].certain else "possible"
                rows.append(Row(label, "group", why=f"{len(group)} {sureness}"))
            for position in group:
                self._positions[len(rows)] = position
                mention = found.mentions[position]
                rows.append(_with_rewording(_row(mention), docs.get(mention.path), mention))
        name = found.subject.name
        if not rows:
            empty = f"The store does not name {name}. Go on to erase our copies and block the name."
            rows.append(Row(empty, "plain"))
        suggested = self._decisions_of(found.mentions)
        self.sheet = Sheet(
            f"Purge {name}", tuple(rows), "", suggested=suggested, settle=self._settle
        )

    def survey(self, decisions: Decisions) -> Survey:
        """The survey with the fates that were decided."""
        mentions = list(self._found.mentions)
        for row, position in self._positions.items():
            key, words = decisions[row].key, decisions[row].text
            if any(match.certain for match in self._found.subject.find(words)):
                raise MemtendError("Your new words for a line still hold the name.")
            fate = "redact" if key == EDIT else _fates_of(mentions[position])[key]
            mentions[position] = mentions[position]._replace(fate=fate, words=one_line(words))
        return self._found._replace(mentions=honour_kept(mentions), reviewed=True)

    def _settle(self, decisions: Decisions) -> Decisions:
        reworded = {row: one for row, one in decisions.items() if one.key == EDIT}
        redacted = {**decisions, **dict.fromkeys(reworded, Decision(_KEYS["redact"]))}
        return {**self._decisions_of(self.survey(redacted).mentions), **reworded}

    def _decisions_of(self, mentions: Sequence[Mention]) -> Decisions:
        return {row: Decision(_KEYS[mentions[at].fate]) for row, at in self._positions.items()}


def group_of(mention: Mention) -> str:
    return f"Someone else: {mention.namesake}" if mention.namesake else FORM_LABELS[mention.form]


def describe_match(mention: Mention) -> str:
    return ", ".join(filter(None, [_KINDS.get(mention.kind), mention.extent]))


def _fates_of(mention: Mention) -> dict[str, Fate]:
    """By key. Where a line cannot be deleted, removing it means redacting the name."""
    fates = {_KEYS[fate]: fate for fate in mention.fates}
    return fates if REMOVE in fates else fates | {REMOVE: "redact"}


def _with_rewording(row: Row, doc: Document | None, mention: Mention) -> Row:
    fact = fact_to_reword(doc, mention) if doc else None
    if fact is None:
        return row
    return row._replace(choices={**row.choices, EDIT: "reword"}, typed={EDIT: fact.text})


def _row(mention: Mention) -> Row:
    taken = mention.fate if mention.certain and mention.fate != "keep" else mention.fates[1]
    return Row(
        mention.quoted,
        "plain",
        choices=_fates_of(mention),
        becomes={key: mention.left for key, fate in _fates_of(mention).items() if fate == "redact"},
        usual=_KEYS[taken],
        place=Ref(mention.path, mention.line),
        why=describe_match(mention),
    )
