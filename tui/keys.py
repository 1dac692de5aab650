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
    """A key and its action. The ids in `crash_recovery` are stored with saved drafts."""

    id: str
    keys: str  # Textual's names, with spaces between. Empty if it is in the palette only.
    label: str
    help: str = ""
    why_not: WhyNot = lambda broker, selection: None
    # A flow's path under `memtend.tui`, or else a method of the screen. By default, `do_<id>`.
    run: str = ""
    arguments: tuple[str, ...] = ()  # What the flow is given after its context.

    @property
    def display_names(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys.split()]

    def is_offered(self, broker: Broker, selection: Selection) -> bool:
        """Whether it can act in this store, now or with another selection."""
        return not isinstance(self.why_not(broker, selection), NotInThisStore)

    @property
    def in_palette(self) -> bool:
        """Nobody looks up by name how to move about."""
        if self.id.startswith("moving."):
            return self.id in ("moving.search", "moving.sort", "moving.zoom")
        return self.id != "general.palette"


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

OPEN = Key(
    "moving.open_row",
    "enter",
    "open",
    "Open the folder or entry, or follow a link",
    run="do_open_row",
)
GROUPS: dict[str, tuple[Key, ...]] = {
    "Find": (
        Key(
            "moving.search",
            "slash",
            "search",
            "Search as you type",
            run="do_search",
        ),
        OPEN,
        Key("moving.back", "backspace", "back", "Go back to where you were", run="do_back"),
        Key(
            "moving.right",
            "l right",
            "right",
            "Go to the pane on the right",
            run="do_right",
        ),
        Key(
            "moving.left",
            "h left shift+tab",
            "left",
            "Go to the pane on the left",
            run="do_left",
        ),
        Key(
            "moving.next_pane",
            "tab",
            "next pane",
            "Go round the panes",
            run="do_next_pane",
        ),
        Key(
            "moving.zoom",
            "z",
            "zoom",
            "Let this pane fill the screen, or show all panes again",
            run="do_zoom",
        ),
        Key(
            "moving.mark",
            "space",
            "mark",
            "Mark entries or facts, to act on them together",
            run="do_mark",
        ),
        Key(
            "recall.graph",
            "b",
            "links",
            "Walk the links around the entry, two hops deep",
            needs_file,
            run="flows.recall.graph",
        ),
        Key(
            "recall.timeline",
            "t",
            "timeline",
            "Show the store's timeline; in the entry pane, the entry's",
            run="flows.recall.timeline",
        ),
        Key(
            "recall.as_of",
            "at",
            "as of",
            "Show what was held true on a day",
            run="flows.recall.as_of",
        ),
        Key(
            "recall.teach",
            "K",
            "keyword",
            "Add the word that a search just missed to this entry's keywords",
            needs_miss,
            run="flows.recall.teach",
        ),
        Key(
            "moving.sort",
            "S",
            "sort",
            "Sort the index by name, date or path",
            run="do_sort",
        ),
        Key(
            "moving.escape",
            "escape",
            "step back",
            "Clear the marks or the search, or step back",
            run="do_escape",
        ),
    ),
    "Read": (
        Key(
            "reading.find",
            "ctrl+f",
            "find",
            "Find within the entry",
            needs_file,
            run="flows.find_in_entry.find",
        ),
        Key(
            "reading.next_match",
            "right_square_bracket",
            "next match",
            "Go to the next match in the entry, of the find or the search",
            needs_file,
            run="flows.find_in_entry.step",
            arguments=("next",),
        ),
        Key(
            "reading.previous_match",
            "left_square_bracket",
            "previous match",
            "Go to the previous match in the entry",
            needs_file,
            run="flows.find_in_entry.step",
            arguments=("previous",),
        ),
        Key(
            "reading.outline",
            "O",
            "outline",
            "Jump to one of the entry's headings",
            needs_file,
            run="flows.reading.outline",
        ),
        Key(
            "reading.fields",
            "full_stop",
            "fields",
            "Show all of the entry's fields, or fold them",
            needs_file,
            run="flows.reading.toggle_fields",
        ),
        Key(
            "reading.copy",
            "y",
            "copy",
            "Copy the selection, the marked facts or the fact; outside the entry pane, the path",
            run="flows.copying.copy",
        ),
        Key(
            "reading.copy_path",
            "ctrl+y",
            "copy path",
            "Copy the path",
            run="flows.copying.copy_path",
        ),
        Key(
            "moving.mark_range",
            "v",
            "mark range",
            "Mark from the last mark to the cursor",
            run="do_mark_range",
        ),
    ),
    "Facts": (
        Key("facts.add", "a", "add", "Add a fact", needs_file, run="flows.facts.add"),
        Key(
            "facts.supersede",
            "s",
            "supersede",
            "Supersede the fact; of two marked ones, say which replaces the other",
            needs_fact,
            run="flows.facts.supersede",
        ),
        Key(
            "facts.retract",
            "x",
            "retract",
            "Retract the fact: it was never true",
            needs_any_fact,
            run="flows.facts.retract",
        ),
        Key(
            "facts.doubt",
            "d",
            "doubt",
            "Doubt the fact",
            needs_fact,
            run="flows.facts.doubt",
        ),
        Key(
            "facts.confirm",
            "c",
            "confirm",
            "Confirm the fact as checked today",
            needs_fact,
            run="flows.facts.confirm",
        ),
    ),
    "Entries": (
        Key(
            "entries.new",
            "n",
            "new",
            "Make an entry",
            needs_new_entries,
            run="flows.entries.new",
        ),
        Key(
            "editing.here",
            "e",
            "edit",
            "Edit the entry here",
            needs_file,
            run="flows.editing.here",
        ),
        Key(
            "editing.outside",
            "E",
            "editor",
            "Edit the entry in $VISUAL or $EDITOR",
            needs_file,
            run="flows.editing.outside",
        ),
        Key(
            "entries.set_field",
            "f",
            "field",
            "Set a field, such as keywords or status",
            needs_fields,
            run="flows.entries.set_field",
        ),
        Key(
            "merge.merge",
            "m",
            "merge",
            "Merge with another entry",
            needs_file,
            run="flows.merge.merge",
        ),
        Key(
            "entries.move",
            "r",
            "move",
            "Rename or move the entry; in the entry pane, its facts or section",
            needs_file_or_fact,
            run="flows.entries.move",
        ),
        Key(
            "entries.rename",
            "f2",
            "",
            "Rename the entry: its title, its file and the links to it",
            needs_file,
            run="flows.entries.rename",
        ),
        Key(
            "entries.archive",
            "A",
            "archive",
            "Archive the entry, or restore it from the archive",
            needs_file,
            run="flows.entries.archive",
        ),
        Key(
            "room.here",
            "B",
            "make room",
            "Make room in a file that is loaded at every start: tick what leaves it",
            needs_loaded_file,
            run="flows.room.here",
        ),
        Key(
            "entries.delete",
            "X",
            "delete",
            "Delete the entry; this can be undone",
            needs_file,
            run="flows.entries.delete",
        ),
        Key(
            "purge.purge",
            "P",
            "purge",
            "Purge a subject from the store and from our copies, for good",
            run="flows.purge.purge",
        ),
    ),
    "Types and tiers": (
        *map(_layout_key, LAYOUT_ACTIONS),
        Key(
            "wiki.index",
            "",
            "wiki index",
            "Start or refresh the wiki's index",
            needs_wiki,
            run="flows.wiki.index",
        ),
        Key(
            "wiki.compile_page",
            "",
            "wiki compile",
            "Compile a page on an entity",
            needs_wiki,
            run="flows.wiki.compile_page",
        ),
        Key(
            "wiki.retire",
            "",
            "wiki retire",
            "Retire the entries that a wiki page covers",
            needs_wiki_and_file,
            run="flows.wiki.retire",
        ),
        Key(
            "wiki.audit",
            "",
            "wiki audit",
            "Add to this month's audit archive",
            needs_wiki,
            run="flows.wiki.audit",
        ),
    ),
    "Rules and skills": (
        Key(
            "instructions.joined",
            "W",
            "what is loaded",
            "Show all that the agent loads at its start, as it gets it",
            run="flows.instructions.show_joined",
        ),
        Key(
            "instructions.make_rule",
            "M",
            "make a rule",
            "Move the entry into the agent's instructions; in the entry pane, the fact",
            needs_file_or_fact,
            run="flows.instructions.rule_from_selection",
        ),
        Key(
            "distill.flag",
            "p",
            "flag",
            "Flag the procedure “→ promote?”; again, raise the flag; once raised, distil it",
            needs_procedure,
            run="flows.distill.flag",
        ),
        Key(
            "distill.here",
            "",
            "distil",
            "Distil the procedure, or the marked facts, into a skill",
            needs_procedure,
            run="flows.distill.here",
        ),
        Key(
            "distill.choose",
            "",
            "procedures",
            "List what could become a skill",
            needs_project,
            run="flows.distill.choose",
        ),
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
        Key(
            "review.inbox",
            "i",
            "inbox",
            "Sort the inbox",
            needs_inbox,
            run="review.flows.inbox",
        ),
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
        Key(
            "asking.choose",
            "",
            "choose agent",
            "Choose the agent that ! asks",
            run="flows.asking.choose_agent",
        ),
        Key(
            "facts.capture",
            "I",
            "capture",
            "Put a note in the inbox",
            needs_inbox,
            run="flows.facts.capture",
        ),
        Key(
            "transfer.bring_in",
            "",
            "import",
            "Import another store, a category at a time",
            run="review.importing.import_store",
        ),
        Key(
            "transfer.sync",
            "",
            "sync",
            "Copy an agent's built-in memory into sync/",
            needs_sync,
            run="flows.transfer.sync",
        ),
        Key(
            "transfer.export",
            "",
            "export",
            "Export the store, a folder or a subject",
            run="flows.transfer.export",
        ),
        Key(
            "history.undo",
            "u",
            "undo",
            "Undo the last change",
            run="flows.history.undo",
        ),
        Key("history.redo", "ctrl+r", "redo", "Redo what was undone", run="flows.history.redo"),
        Key(
            "history.log",
            "L",
            "log",
            "Show the log, with each operation's diff",
            run="flows.history.log",
        ),
        Key(
            "general.reveal",
            "V",
            "reveal secrets",
            "Reveal or hide secrets",
            run="flows.general.reveal",
        ),
        Key("general.theme", "T", "theme", "Choose a theme", run="flows.general.theme"),
        Key("general.palette", "ctrl+p", "palette", "Find an action by name", run="do_palette"),
        Key(
            "general.help",
            "question_mark",
            "help",
            "Show the keys of the screen at hand; type to narrow them",
            run="do_help",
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
    f"moving.search moving.open_row editing.here facts.add {_FOR_A_FACT} {_THE_USES} "
    "history.undo stores.switch"
)
FOOTER = _with_ids(
    f"moving.search editing.here {_FOR_A_FACT} {_THE_USES} history.undo general.help"
)
# In a store with no entry, the usual keys have nothing to act on.
FIRST_FOOTER = _with_ids("entries.new stores.switch review.inbox facts.capture general.help")

# Within a field, where letters are text.
TYPING = tuple(
    key._replace(keys=name)
    for key, name in zip(MOVING, ("down", "up", "pagedown", "pageup"), strict=False)
)
SEARCHING = (
    Key("moving.search_done", "enter tab", "browse the results", run="do_search_done"),
    Key("moving.escape", "escape", "clear", run="do_escape"),
)
HELP = Key("help", "question_mark", "help", "Show these keys")
# In the entry pane, while its lower border shows a find. They go before the keys of BROWSING.
FINDING = (
    Key("finding.next", "n", "next match", run="flows.find_in_entry.step", arguments=("next",)),
    Key(
        "finding.previous", "N", "previous", run="flows.find_in_entry.step", arguments=("previous",)
    ),
    Key("finding.close", "escape", "end the find", run="flows.find_in_entry.close"),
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
