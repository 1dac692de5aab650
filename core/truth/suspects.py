"""Running all the rules for suspects: one question for each problem, the most harmful first."""

import threading
from collections.abc import Iterable

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.layouts.project_folder import folder_to_compare
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.proposals import Proposal
from memtend.core.truth.citations import evidence_gone_suspects
from memtend.core.truth.conflicts import conflict_suspects
from memtend.core.truth.copies import copy_suspects
from memtend.core.truth.disagree import disagree_suspects
from memtend.core.truth.duplicate_entries import duplicate_entry_suspects
from memtend.core.truth.gone import gone_suspects
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.pending import pending_suspects
from memtend.core.truth.repeat import repeat_suspects
from memtend.core.truth.suspect import REDUNDANT, UNKNOWN, Place, Suspect
from memtend.core.view import View

RULES = (
    conflict_suspects,
    duplicate_entry_suspects,
    gone_suspects,
    pending_suspects,
    disagree_suspects,
    repeat_suspects,
    copy_suspects,
)
# Raise it whenever a rule could find something else than before.
VERSION = 2

_ASKED_FIRST = ("conflict", "duplicate-entry", "duplicate-fact")  # They have the surest remedies.
_one_at_a_time = (
    threading.Lock()
)  # So the review waits for the browser's run, and reads its result.


def work_tree_of(broker: Broker) -> WorkTree | None:
    folder = folder_to_compare(broker.layout, broker.dirs.home)
    return WorkTree(folder) if folder else None


def find_suspects(broker: Broker, view: View, tree: WorkTree | None) -> list[Suspect]:
    """The result is kept until the store, the project or the day changes."""
    try:
        proposals = broker.history.proposals()
    except MemtendError:
        proposals = []  # The review's own check of proposals gives the reason.
    inputs = _inputs(view, tree, proposals)
    is_whole_store = view.cards is broker.view.cards
    with _one_at_a_time:
        if (saved := broker.results.read("suspects", inputs)) is not None:
            return [Suspect.from_json(fields) for fields in saved]
        inquiry = Inquiry(view, broker.history.line_ages(), tree)
        found = [suspect for rule in RULES for suspect in rule(inquiry)]
        found += evidence_gone_suspects(view, tree, proposals)
        suspects = [*_one_for_each_problem(view, found), *_unknowns(inquiry)]
        # A purge may have come between, and must leave no trace here.
        if is_whole_store and view.cards is broker.view.cards:
            broker.results.write("suspects", inputs, suspects)
    return suspects


def _inputs(view: View, tree: WorkTree | None, proposals: list[Proposal]) -> object:
    files = sorted((path, card.digest) for path, card in view.cards.items())
    files += [(path, card.digest + card.loads) for path, card in view.instructions.items()]
    cited = [(one.id, one.operation, one.evidence) for one in proposals]
    return VERSION, view.today, files, cited, tree and tree.fingerprint()


def _one_for_each_problem(view: View, found: list[Suspect]) -> list[Suspect]:
    """Drop a suspect whose line is already in question. A repeat of that line joins its story."""
    found.sort(key=lambda one: (one.rule not in _ASKED_FIRST, one.rule in REDUNDANT, -one.strength))
    merging = {frozenset(_paths(one)) for one in found if one.rule == "duplicate-entry"}
    kept: list[Suspect] = []
    owners: dict[tuple[str, str], int] = {}  # By a place's path and quote: its position in `kept`.
    for suspect in found:
        if suspect.rule in ("repeat", "duplicate-fact") and frozenset(_paths(suspect)) in merging:
            continue
        is_pair = suspect.is_pair and not _is_against_a_rule(view, suspect)
        places = suspect.places if is_pair else suspect.places[:1]
        owner = next((owners[key] for key in map(_key, places[:2]) if key in owners), None)
        if owner is None or suspect.rule in _ASKED_FIRST:
            owners |= {_key(place): len(kept) for place in suspect.places if place.quote}
            kept.append(suspect)
        elif len(places) > 2:
            kept.append(suspect)
        elif suspect.rule not in ("disagree", "copy") and not kept[owner].is_pair:
            more = [place for place in suspect.places if _key(place) not in owners]
            owners |= dict.fromkeys(map(_key, more), owner)
            kept[owner] = kept[owner]._replace(places=(*kept[owner].places, *more))
    loaded = view.layout.always_loaded(view)

    def harm(suspect: Suspect) -> tuple[bool, bool, bool, float]:
        is_loaded = any(path in loaded for path in _paths(suspect))
        # People write and review an instruction file, so its own lines are less often wrong.
        is_tended = all(path in view.instructions for path in _paths(suspect))
        return is_tended, suspect.rule in REDUNDANT, not is_loaded, -suspect.strength

    return sorted(kept, key=harm)


def _is_against_a_rule(view: View, suspect: Suspect) -> bool:
    """One rule may have several copies, or lines that disagree with it. Each is a question."""
    return suspect.rule in ("copy", "disagree") and suspect.places[1].path in view.instructions


def _unknowns(inquiry: Inquiry) -> Iterable[Suspect]:
    """Say what could not be read, so that a short list is not taken for all."""
    history = inquiry.history_if_read
    reason = (
        history.unknown if history and history.tree.repository else ""
    ) or inquiry.ages.unknown
    if reason:
        message = f"Some wrong lines may be missed here: {reason}."
        yield Suspect(UNKNOWN, message, (Place("", 0, ""),), (), 0)


def _paths(suspect: Suspect) -> list[str]:
    return [place.path for place in suspect.places]


def _key(place: Place) -> tuple[str, str]:
    return place.path, place.quote
