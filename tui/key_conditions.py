"""What a key needs in order to act. Each function says why it cannot, or returns None."""

from memtend.core.broker import Broker
from memtend.tui.selection import Selection

# With this answer, the browser also goes to the entry pane and shows its cursor.
CHOOSE_A_FACT = "Choose the fact in the entry pane, and press the key again."


class NotInThisStore(str):
    """A reason that no other selection would change. Help and palette leave such a key out."""


def needs_file(broker: Broker, selection: Selection) -> str | None:
    return None if selection.path else "There is no entry here. Press n to make one."


def needs_file_or_fact(broker: Broker, selection: Selection) -> str | None:
    """For a key that acts on the fact in the entry pane, and on the whole entry elsewhere."""
    if selection.in_entry_pane and selection.has_unchosen_fact:
        return CHOOSE_A_FACT
    return needs_file(broker, selection)


def needs_any_fact(broker: Broker, selection: Selection) -> str | None:
    if selection.fact:
        return None
    if selection.has_unchosen_fact:
        return CHOOSE_A_FACT
    return needs_file(broker, selection) or "The cursor is not on a fact. Press a to add one."


def needs_fact(broker: Broker, selection: Selection) -> str | None:
    if selection.fact and selection.fact.state == "superseded":
        return "That fact is already superseded."
    return needs_any_fact(broker, selection)


def needs_miss(broker: Broker, selection: Selection) -> str | None:
    return needs_file(broker, selection) if selection.missed_word else "No search has missed."


def needs_loaded_file(broker: Broker, selection: Selection) -> str | None:
    view = broker.view
    if any(view.layout.budget(view, path) for path in view.layout.always_loaded(view)):
        return None
    return NotInThisStore("No file of this store is loaded at every start and has a limit.")


def needs_inbox(broker: Broker, selection: Selection) -> str | None:
    return None if broker.layout.inbox else _has_no(broker, "inbox")


def needs_new_entries(broker: Broker, selection: Selection) -> str | None:
    if broker.layout.entry_fields:
        return None
    return _has_no(broker, "place for a new entry. Press a to add a fact to one of its files")


def needs_fields(broker: Broker, selection: Selection) -> str | None:
    if broker.layout.fields.form == "none":
        return _has_no(broker, "fields: its agent would read one as a fact")
    return needs_file(broker, selection)


def needs_project(broker: Broker, selection: Selection) -> str | None:
    from memtend.core.distill.skills import NO_PROJECT
    from memtend.core.layouts.project_folder import project_of

    return None if project_of(broker.layout, broker.dirs.home) else NotInThisStore(NO_PROJECT)


def needs_procedure(broker: Broker, selection: Selection) -> str | None:
    return needs_project(broker, selection) or needs_fact(broker, selection)


def needs_sync(broker: Broker, selection: Selection) -> str | None:
    from memtend.core.transfer.sync import why_no_sync

    why_not = why_no_sync(broker.layout)
    return NotInThisStore(why_not) if why_not else None


def needs_wiki(broker: Broker, selection: Selection) -> str | None:
    return None if broker.layout.files.wiki else _has_no(broker, "wiki")


def needs_wiki_and_file(broker: Broker, selection: Selection) -> str | None:
    return needs_wiki(broker, selection) or needs_file(broker, selection)


def _has_no(broker: Broker, what: str) -> NotInThisStore:
    return NotInThisStore(f"A {broker.layout.name} store has no {what}.")
