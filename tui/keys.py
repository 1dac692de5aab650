"""The key table. The footer, the palette, the help and docs/keys.md all derive from it."""

from collections.abc import Callable
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.layouts.action_table import LAYOUT_ACTIONS, LayoutAction
from memtend.tui.key_conditions import (
    NotInThisStore,
    needs_any_fact,
    needs_fact,
    needs_fields,
    needs_file,
    needs_file_or_fact,
    needs_inbox,
    needs_loaded_file,
    needs_miss,
    needs_new_entries,
    needs_procedure,
    needs_project,
    needs_sync,
    needs_wiki,
    needs_wiki_and_file,
)
from memtend.tui.selection import Selection

_SHOWN = {"slash": "/", "question_mark": "?", "escape": "esc", "plus": "+", "minus": "-"}
_SHOWN |= {"exclamation_mark": "!", "at": "@", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SHOWN |= {"full_stop": ".", "right_square_bracket": "]", "left_square_bracket": "["}


WhyNot = Callable[[Broker, Selection], str | None]  # Why a key can do nothing here, or None.


class Key(NamedTuple):
    """A key and its action. The ids in `crash_recovery` are stored with saved drafts.

    The id says what it runs: `facts.add` the flow `add` of `flows/facts.py`, and `zoom` the
    screen's method `do_zoom`.
    """

    id: str
    keys: str  # Textual's names, with spaces between. Empty if it is in the palette only.
    label: str
    help: str = ""
    why_not: WhyNot = lambda broker, selection: None
    run: str = ""  # The path under `memtend.tui` of a flow that its id does not lead to.
    arguments: tuple[str, ...] = ()  # What the flow is given after its context.

    @property
    def flow(self) -> str:
        """Its flow's path under `memtend.tui`. Empty if it runs a method."""
        return self.run or (f"flows.{self.id}" if "." in self.id else "")

    @property
    def display_names(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys.split()]

    def is_offered(self, broker: Broker, selection: Selection) -> bool:
        """Whether it can act in this store, now or with another selection."""
        return not isinstance(self.why_not(broker, selection), NotInThisStore)

    @property
    def in_palette(self) -> bool:
        """Nobody looks up by name how to move about."""
        return bool(self.flow) or self.id in ("search", "sort", "zoom", "help", "quit")


def _layout_key(action: LayoutAction) -> Key:
    def why_not(broker: Broker, selection: Selection) -> str | None:
        if action.name not in broker.layout.actions:
            return NotInThisStore(f"A {broker.layout.name} store has nothing to {action.name}.")
        if action.takes == "term":
            return None
        needs = {"entry": needs_file, "entry or fact": needs_file_or_fact, "fact": needs_any_fact}
        return needs[action.takes](broker, selection)

    return Key(
        f"lifecycle.{action.name}",
        action.key,
        action.name,
        action.key_help,
        why_not,
        run="flows.layout_actions.run",
        arguments=(action.name,),
    )


MOVING = (
    Key("down", "j down", "down", "Move down"),
    Key("up", "k up", "up", "Move up"),
    Key("page_down", "pagedown ctrl+d", "page down", "Move down a page"),
    Key("page_up", "pageup ctrl+u", "page up", "Move up a page"),
    Key("first", "g home", "top", "Go to the top"),
    Key("last", "G end", "bottom", "Go to the bottom"),
)

OPEN = Key("open_row", "enter", "open", "Open the folder or entry, or follow a link")
GROUPS: dict[str, tuple[Key, ...]] = {
    "Find": (
        Key("search", "slash", "search", "Search as you type"),
        OPEN,
        Key("back", "backspace", "back", "Go back to where you were"),
        Key("right", "l right", "right", "Go to the pane on the right"),
        Key("left", "h left shift+tab", "left", "Go to the pane on the left"),
        Key("next_pane", "tab", "next pane", "Go round the panes"),
        Key("zoom", "z", "zoom", "Let this pane fill the screen, or show all panes again"),
        Key("mark", "space", "mark", "Mark entries or facts, to act on them together"),
        Key(
            "recall.graph",
            "b",
            "links",
            "Walk the links around the entry, two hops deep",
            needs_file,
        ),
        Key(
            "recall.timeline",
            "t",
            "timeline",
            "Show the store's timeline; in the entry pane, the entry's",
        ),
        Key("recall.as_of", "at", "as of", "Show what was held true on a day"),
        Key(
            "recall.teach",
            "K",
            "keyword",
            "Add the word that a search just missed to this entry's keywords",
            needs_miss,
        ),
        Key("sort", "S", "sort", "Sort the index by name, date or path"),
        Key("escape", "escape", "step back", "Clear the marks or the search, or step back"),
    ),
    "Read": (
        Key("find_in_entry.find", "ctrl+f", "find", "Find within the entry", needs_file),
        Key(
            "find_in_entry.next_match",
            "right_square_bracket",
            "next match",
            "Go to the next match in the entry, of the find or the search",
            needs_file,
        ),
        Key(
            "find_in_entry.previous_match",
            "left_square_bracket",
            "previous match",
            "Go to the previous match in the entry",
            needs_file,
        ),
        Key("reading.outline", "O", "outline", "Jump to one of the entry's headings", needs_file),
        Key(
            "reading.toggle_fields",
            "full_stop",
            "fields",
            "Show all of the entry's fields, or fold them",
            needs_file,
        ),
        Key(
            "copying.copy",
            "y",
            "copy",
            "Copy the selection, the marked facts or the fact; outside the entry pane, the path",
        ),
        Key("copying.copy_path", "ctrl+y", "copy path", "Copy the path"),
        Key("mark_range", "v", "mark range", "Mark from the last mark to the cursor"),
    ),
    "Facts": (
        Key("facts.add", "a", "add", "Add a fact", needs_file),
        Key(
            "facts.supersede",
            "s",
            "supersede",
            "Supersede the fact; of two marked ones, say which replaces the other",
            needs_fact,
        ),
        Key("facts.retract", "x", "retract", "Retract the fact: it was never true", needs_any_fact),
        Key("facts.doubt", "d", "doubt", "Doubt the fact", needs_fact),
        Key("facts.confirm", "c", "confirm", "Confirm the fact as checked today", needs_fact),
    ),
    "Entries": (
        Key("entries.new", "n", "new", "Make an entry", needs_new_entries),
        Key("editing.here", "e", "edit", "Edit the entry here", needs_file),
        Key("editing.outside", "E", "editor", "Edit the entry in $VISUAL or $EDITOR", needs_file),
        Key(
            "entries.set_field",
            "f",
            "field",
            "Set a field, such as keywords or status",
            needs_fields,
        ),
        Key("merge.merge", "m", "merge", "Merge with another entry", needs_file),
        Key(
            "entries.move",
            "r",
            "move",
            "Rename or move the entry; in the entry pane, its facts or section",
            needs_file_or_fact,
        ),
        Key(
            "entries.rename",
            "f2",
            "",
            "Rename the entry: its title, its file and the links to it",
            needs_file,
        ),
        Key(
            "entries.archive",
            "A",
            "archive",
            "Archive the entry, or restore it from the archive",
            needs_file,
        ),
        Key(
            "room.here",
            "B",
            "make room",
            "Make room in a file that is loaded at every start: tick what leaves it",
            needs_loaded_file,
        ),
        Key("entries.delete", "X", "delete", "Delete the entry; this can be undone", needs_file),
        Key(
            "purge.purge",
            "P",
            "purge",
            "Purge a subject from the store and from our copies, for good",
        ),
    ),
    "Types and tiers": (
        *map(_layout_key, LAYOUT_ACTIONS),
        Key("wiki.index", "", "wiki index", "Start or refresh the wiki's index", needs_wiki),
        Key("wiki.compile_page", "", "wiki compile", "Compile a page on an entity", needs_wiki),
        Key(
            "wiki.retire",
            "",
            "wiki retire",
            "Retire the entries that a wiki page covers",
            needs_wiki_and_file,
        ),
        Key("wiki.audit", "", "wiki audit", "Add to this month's audit archive", needs_wiki),
    ),
    "Rules and skills": (
        Key(
            "instructions.show_joined",
            "W",
            "what is loaded",
            "Show all that the agent loads at its start, as it gets it",
        ),
        Key(
            "instructions.rule_from_selection",
            "M",
            "make a rule",
            "Move the entry into the agent's instructions; in the entry pane, the fact",
            needs_file_or_fact,
        ),
        Key(
            "distill.flag",
            "p",
            "flag",
            "Flag the procedure “→ promote?”; again, raise the flag; once raised, distil it",
            needs_procedure,
        ),
        Key(
            "distill.here",
            "",
            "distil",
            "Distil the procedure, or the marked facts, into a skill",
            needs_procedure,
        ),
        Key("distill.choose", "", "procedures", "List what could become a skill", needs_project),
    ),
    "Store": (
        Key(
            "stores.switch",
            "o",
            "stores",
            "Show all stores, and what needs you in each",
            run="home.flows.home",
        ),
        Key("stores.search", "F", "search all", "Search every store", run="home.flows.search"),
        Key(
            "review.health",
            "C",
            "check",
            "Go through what the health check finds",
            run="review.flows.health",
        ),
        Key("review.inbox", "i", "inbox", "Sort the inbox", needs_inbox, run="review.flows.inbox"),
        Key(
            "review.weekly",
            "w",
            "review",
            "Go through the weekly review",
            run="review.flows.weekly",
        ),
        Key(
            "review.deletion",
            "D",
            "deletion review",
            "Review the marked entries, the search results, or else what has ended",
            run="review.flows.deletion",
        ),
        Key(
            "review.ask",
            "exclamation_mark",
            "ask agent",
            "Ask your agent to check what is due, or the marked entries; again, to stop it",
            run="review.flows.ask",
        ),
        Key("asking.choose_agent", "", "choose agent", "Choose the agent that ! asks"),
        Key("facts.capture", "I", "capture", "Put a note in the inbox", needs_inbox),
        Key(
            "transfer.bring_in",
            "",
            "import",
            "Import another store, a category at a time",
            run="review.importing.import_store",
        ),
        Key("transfer.sync", "", "sync", "Copy an agent's built-in memory into sync/", needs_sync),
        Key("transfer.export", "", "export", "Export the store, a folder or a subject"),
        Key("history.undo", "u", "undo", "Undo the last change"),
        Key("history.redo", "ctrl+r", "redo", "Redo what was undone"),
        Key("history.log", "L", "log", "Show the log, with each operation's diff"),
        Key("general.reveal", "V", "reveal secrets", "Reveal or hide secrets"),
        Key("general.theme", "T", "theme", "Choose a theme"),
        Key("palette", "ctrl+p", "palette", "Find an action by name"),
        Key(
            "help",
            "question_mark",
            "help",
            "Show the keys of the screen at hand; type to narrow them",
        ),
        Key("quit", "q", "quit", "Quit; so does ctrl+c"),
    ),
}
BROWSING = tuple(key for keys in GROUPS.values() for key in keys)


def _with_ids(ids: str) -> tuple[Key, ...]:
    by_id = {key.id: key for key in BROWSING}
    return tuple(by_id[id] for id in ids.split())


_THE_USES = "review.inbox review.weekly review.deletion review.ask"
_FOR_A_FACT = "facts.supersede facts.retract"
EVERYDAY_TITLE = "Every day"  # The help opens with these alone.
EVERYDAY = _with_ids(
    f"search open_row editing.here facts.add {_FOR_A_FACT} {_THE_USES} history.undo stores.switch"
)
FOOTER = _with_ids(f"search editing.here {_FOR_A_FACT} {_THE_USES} history.undo help")
# In a store with no entry, the usual keys have nothing to act on.
FIRST_FOOTER = _with_ids("entries.new stores.switch review.inbox facts.capture help")

# Within a field, where letters are text.
TYPING = tuple(
    key._replace(keys=name)
    for key, name in zip(MOVING, ("down", "up", "pagedown", "pageup"), strict=False)
)
SEARCHING = (
    Key("search_done", "enter tab", "browse the results"),
    Key("escape", "escape", "clear"),
)
HELP = Key("help", "question_mark", "help", "Show these keys")
# In the entry pane, while its lower border shows a find. They go before the keys of BROWSING.
FINDING = (
    Key("find_in_entry.next_match", "n", "next match"),
    Key("find_in_entry.previous_match", "N", "previous"),
    Key("find_in_entry.close", "escape", "end the find"),
)
ASK = Key("ask", "exclamation_mark", "ask agent", "Ask your agent about this; again, to stop it")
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
