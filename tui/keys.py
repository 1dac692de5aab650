"""The key table. The footer, the palette, the help and docs/keys.md all derive from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from memtend.tui.screens.browser import Browser

_SHOWN = {"slash": "/", "question_mark": "?", "escape": "esc", "plus": "+", "minus": "-"}
_SHOWN |= {"at": "@", "up": "↑", "down": "↓", "left": "←", "right": "→"}


class Key(NamedTuple):
    """A key and its action. Saved drafts name the action by `id`, so an id never changes."""

    id: str
    keys: str  # Textual's names, with spaces between. Empty if it is in the palette only.
    label: str
    help: str = ""
    why_not: Callable[["Browser"], str | None] = lambda browser: None
    footer: str = ""  # The panes in whose footer it stands.
    flow: str = ""  # `<module>.<function>` under `flows`. Without one, the screen's `do_<id>`.

    @property
    def display_names(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys.split()]

    @property
    def in_palette(self) -> bool:
        """Nobody looks up by name how to move about."""
        if self.id.startswith("moving."):
            return self.id in ("moving.search", "moving.sort")
        return self.id != "general.palette"


def _needs_file(browser: "Browser") -> str | None:
    return None if browser.path else "There is no entry here. Press n to make one."


def _needs_fact(browser: "Browser") -> str | None:
    fact = browser.entry.fact
    if fact is None:
        return _needs_file(browser) or "The cursor is not on a fact. Press a to add one."
    return "That fact is already superseded." if fact.state == "superseded" else None


def _needs_any_fact(browser: "Browser") -> str | None:
    return None if browser.entry.fact else _needs_fact(browser)


def _needs_miss(browser: "Browser") -> str | None:
    return _needs_file(browser) if browser.searching.missed else "No search has missed."


def _in_project(browser: "Browser") -> str | None:
    from memtend.core.distill.skills import NO_PROJECT, project_of

    return None if project_of(browser.broker.layout, browser.broker.dirs.home) else NO_PROJECT


def _needs_procedure(browser: "Browser") -> str | None:
    return _in_project(browser) or _needs_fact(browser)


def _needs_sync(browser: "Browser") -> str | None:
    from memtend.core.transfer.sync import why_no_sync

    return why_no_sync(browser.broker.layout)


def _needs(verb: str) -> Callable[["Browser"], str | None]:
    def why_not(browser: "Browser") -> str | None:
        layout = browser.broker.layout
        if verb not in layout.actions:
            return f"A {layout.name} store has nothing to {verb}."
        return None if verb == "define" else _needs_file(browser)

    return why_not


def _needs_wiki(browser: "Browser") -> str | None:
    layout = browser.broker.layout
    return None if layout.files.wiki else f"A {layout.name} store has no wiki."


MOVING = (
    Key("down", "j down", "down", "Move down"),
    Key("up", "k up", "up", "Move up"),
    Key("page_down", "pagedown ctrl+d", "page down", "Move down a page"),
    Key("page_up", "pageup ctrl+u", "page up", "Move up a page"),
    Key("first", "g home", "top", "Go to the top"),
    Key("last", "G end", "bottom", "Go to the bottom"),
)

OPEN = Key(
    "moving.open_row",
    "enter",
    "open",
    "Open the folder or entry, or follow a link",
    footer="tree",
    flow="navigation.open_row",
)
_ALL = "tree index entry"
GROUPS: dict[str, tuple[Key, ...]] = {
    "Find": (
        Key(
            "moving.search",
            "slash",
            "search",
            "Search as you type",
            footer=_ALL,
            flow="navigation.search",
        ),
        OPEN,
        Key(
            "moving.back", "backspace", "back", "Go back to where you were", flow="navigation.back"
        ),
        Key(
            "moving.right",
            "l right",
            "right",
            "Go to the pane on the right",
            flow="navigation.right",
        ),
        Key(
            "moving.left",
            "h left shift+tab",
            "left",
            "Go to the pane on the left",
            flow="navigation.left",
        ),
        Key(
            "moving.next_pane",
            "tab",
            "next pane",
            "Go round the panes",
            flow="navigation.next_pane",
        ),
        Key(
            "moving.mark",
            "space",
            "mark",
            "Mark entries or facts, to act on them together",
            flow="navigation.mark",
        ),
        Key(
            "recall.graph",
            "b",
            "links",
            "Walk the links around the entry, two hops deep",
            _needs_file,
            flow="recall.graph",
        ),
        Key(
            "recall.timeline",
            "t",
            "timeline",
            "Show the store's timeline; in the entry pane, the entry's",
            flow="recall.timeline",
        ),
        Key("recall.as_of", "at", "as of", "Show what was held true on a day", flow="recall.as_of"),
        Key(
            "recall.teach",
            "K",
            "keyword",
            "Add the word that a search just missed to this entry's keywords",
            _needs_miss,
            flow="recall.teach",
        ),
        Key(
            "moving.sort",
            "S",
            "sort",
            "Sort the index by name, date or path",
            flow="navigation.sort",
        ),
        Key(
            "moving.escape",
            "escape",
            "step back",
            "Clear the marks or the search, or step back",
            flow="navigation.escape",
        ),
    ),
    "Facts": (
        Key("facts.add", "a", "add", "Add a fact", _needs_file, "index entry", flow="facts.add"),
        Key(
            "facts.supersede",
            "s",
            "supersede",
            "Supersede the fact: it was true, and has changed",
            _needs_fact,
            "index entry",
            flow="facts.supersede",
        ),
        Key(
            "facts.retract",
            "x",
            "retract",
            "Retract the fact: it was never true",
            _needs_any_fact,
            "entry",
            flow="facts.retract",
        ),
        Key(
            "facts.doubt", "d", "doubt", "Doubt the fact", _needs_fact, "entry", flow="facts.doubt"
        ),
        Key(
            "facts.confirm",
            "c",
            "confirm",
            "Confirm the fact as checked today",
            _needs_fact,
            "entry",
            flow="facts.confirm",
        ),
    ),
    "Entries": (
        Key("entries.new", "n", "new", "Make an entry", footer="tree index", flow="entries.new"),
        Key(
            "editing.here",
            "e",
            "edit",
            "Edit the entry here",
            _needs_file,
            "index entry",
            flow="editing.here",
        ),
        Key(
            "editing.outside",
            "E",
            "editor",
            "Edit the entry in $VISUAL or $EDITOR",
            _needs_file,
            flow="editing.outside",
        ),
        Key(
            "entries.set_field",
            "f",
            "field",
            "Set a field, such as keywords or status",
            _needs_file,
            flow="entries.set_field",
        ),
        Key(
            "merge.merge",
            "m",
            "merge",
            "Merge with another entry",
            _needs_file,
            "index",
            flow="merge.merge",
        ),
        Key(
            "entries.move",
            "r",
            "move",
            "Rename or move the entry; in the entry pane, its facts or section",
            _needs_file,
            flow="entries.move",
        ),
        Key(
            "entries.archive",
            "A",
            "archive",
            "Archive the entry, or restore it from the archive",
            _needs_file,
            flow="entries.archive",
        ),
        Key(
            "entries.delete",
            "X",
            "delete",
            "Delete the entry; this can be undone",
            _needs_file,
            flow="entries.delete",
        ),
        Key(
            "purge.purge",
            "P",
            "purge",
            "Purge a subject from the store and from our copies, for good",
            footer="index",
            flow="purge.purge",
        ),
    ),
    "Types and tiers": (
        Key(
            "lifecycle.promote",
            "plus",
            "promote",
            "Promote: up a type, or into the hot cache",
            _needs("promote"),
            flow="layout_actions.promote",
        ),
        Key(
            "lifecycle.demote",
            "minus",
            "demote",
            "Demote: down a type, or out of the hot cache",
            _needs("demote"),
            flow="layout_actions.demote",
        ),
        Key(
            "lifecycle.reinforce",
            "R",
            "reinforce",
            "Add one to the memory's strength",
            _needs("reinforce"),
            flow="layout_actions.reinforce",
        ),
        Key(
            "lifecycle.approve",
            "Y",
            "approve",
            "Approve the advisory decision",
            _needs("approve"),
            flow="layout_actions.approve",
        ),
        Key(
            "lifecycle.define",
            "N",
            "define",
            "Add a term to the glossary",
            _needs("define"),
            flow="layout_actions.define",
        ),
        Key(
            "wiki.index",
            "",
            "wiki index",
            "Start or refresh the wiki's index",
            _needs_wiki,
            flow="wiki.index",
        ),
        Key(
            "wiki.compile_page",
            "",
            "wiki compile",
            "Compile a page on an entity",
            _needs_wiki,
            flow="wiki.compile_page",
        ),
        Key(
            "wiki.retire",
            "",
            "wiki retire",
            "Retire the entries that a wiki page covers",
            lambda browser: _needs_wiki(browser) or _needs_file(browser),
            flow="wiki.retire",
        ),
        Key(
            "wiki.audit",
            "",
            "wiki audit",
            "Add to this month's audit archive",
            _needs_wiki,
            flow="wiki.audit",
        ),
    ),
    "Skills": (
        Key(
            "distill.flag",
            "p",
            "flag",
            "Flag the procedure “→ promote?”; again, raise the flag; once raised, distil it",
            _needs_procedure,
            flow="distill.flag",
        ),
        Key(
            "distill.here",
            "",
            "distil",
            "Distil the procedure, or the marked facts, into a skill",
            _needs_procedure,
            flow="distill.here",
        ),
        Key(
            "distill.choose",
            "",
            "procedures",
            "List what could become a skill",
            _in_project,
            flow="distill.choose",
        ),
    ),
    "Store": (
        Key("stores.switch", "o", "stores", "Open another store", flow="stores.switch"),
        Key("stores.search", "F", "search all", "Search every store", flow="stores.search"),
        Key(
            "review.health",
            "C",
            "check",
            "Go through what the health check finds",
            flow="review.health",
        ),
        Key("review.inbox", "i", "inbox", "Sort the inbox", footer=_ALL, flow="review.inbox"),
        Key(
            "review.weekly",
            "w",
            "review",
            "Go through the weekly review",
            footer=_ALL,
            flow="review.weekly",
        ),
        Key(
            "review.deletion",
            "D",
            "deletion review",
            "Review the marked entries, the search results, or else the candidates for deletion",
            flow="review.deletion",
        ),
        Key("facts.capture", "I", "capture", "Put a note in the inbox", flow="facts.capture"),
        Key(
            "transfer.bring_in",
            "",
            "import",
            "Import another store, a category at a time",
            flow="transfer.bring_in",
        ),
        Key(
            "transfer.sync",
            "",
            "sync",
            "Copy an agent's built-in memory into sync/",
            _needs_sync,
            flow="transfer.sync",
        ),
        Key(
            "transfer.export",
            "",
            "export",
            "Export the store, a folder or a subject",
            flow="transfer.export",
        ),
        Key("history.undo", "u", "undo", "Undo the last change", footer=_ALL, flow="history.undo"),
        Key("history.redo", "ctrl+r", "redo", "Redo what was undone", flow="history.redo"),
        Key(
            "history.log",
            "L",
            "log",
            "Show the log, with each operation's diff",
            flow="history.log",
        ),
        Key(
            "general.reveal", "V", "reveal secrets", "Reveal or hide secrets", flow="general.reveal"
        ),
        Key("general.theme", "T", "theme", "Choose a theme", flow="general.theme"),
        Key(
            "general.palette", "ctrl+p", "palette", "Find an action by name", flow="general.palette"
        ),
        Key(
            "general.help",
            "question_mark",
            "help",
            "Show all keys",
            footer=_ALL,
            flow="general.help",
        ),
        Key("quit", "q", "quit", "Quit; so does ctrl+c"),
    ),
}
BROWSING = tuple(key for keys in GROUPS.values() for key in keys)

# Within a field, where letters are text.
TYPING = tuple(
    key._replace(keys=name)
    for key, name in zip(MOVING, ("down", "up", "pagedown", "pageup"), strict=False)
)
SEARCHING = (
    Key("moving.search_done", "enter tab", "browse the results", flow="navigation.search_done"),
    Key("moving.escape", "escape", "clear", flow="navigation.escape"),
)
CANCEL = Key("cancel", "escape", "cancel")
DONE = Key("cancel", "enter escape q", "close")
CLOSE = Key("cancel", "escape q", "close")


def as_markdown() -> str:
    """The tables of docs/keys.md."""
    lines = []
    for title, keys in {"Move": MOVING, **GROUPS}.items():
        lines += [f"## {title}", "", "| Key | Does |", "|---|---|"]
        for key in keys:
            display_names = " ".join(f"`{name}`" for name in key.display_names) or "palette"
            lines.append(f"| {display_names} | {key.help} |")
        lines.append("")
    return "\n".join(lines)
