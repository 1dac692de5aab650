"""The actions that only some layouts have. Their commands and keys derive from this table.

A layout offers one by putting its name in `Layout.actions`. This module imports nothing of ours,
because every command reads it at start.
"""

from typing import Literal, NamedTuple


class LayoutAction(NamedTuple):
    name: str  # Of its command, and its label in the browser.
    key: str  # Textual's name for the key.
    takes: Literal["entry", "entry or fact", "fact", "term"]
    key_help: str
    command_help: str
    examples: tuple[str, ...]  # What follows the command's name.
    reason_help: str = ""  # If there is one, the command has --reason.


LAYOUT_ACTIONS = (
    LayoutAction(
        "promote",
        key="plus",
        takes="entry or fact",
        key_help="Promote: up a type, or into the hot cache",
        command_help="Move a memory up a type (crux), or into the hot cache (tiered).",
        examples=("pin-the-locale", 'competitors "ranks first" --reason "asked daily"'),
        reason_help="Why, for the note in the hot cache.",
    ),
    LayoutAction(
        "demote",
        key="minus",
        takes="entry or fact",
        key_help="Demote: down a type, or out of the hot cache",
        command_help="Move a memory down a type (crux), or out of the hot cache (tiered).",
        examples=("pin-the-locale", 'hot-cache.md "ranks first"'),
    ),
    LayoutAction(
        "reinforce",
        key="R",
        takes="entry",
        key_help="Add one to the memory's strength",
        command_help="Add one to a memory's strength (crux).",
        examples=("pin-the-locale",),
    ),
    LayoutAction(
        "approve",
        key="Y",
        takes="fact",
        key_help="Approve the advisory decision",
        command_help="Make an advisory decision binding (tiered).",
        examples=('decisions "one post a week"',),
    ),
    LayoutAction(
        "define",
        key="N",
        takes="term",
        key_help="Add a term to the glossary",
        command_help="Add a term to the glossary (tiered).",
        examples=('"long tail" "Queries of four words or more"',),
    ),
)
