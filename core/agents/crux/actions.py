"""Promoting, demoting and reinforcing. The bookkeeping moves the file, and records its old type."""

from memtend.core.agents.crux import schema, trackers
from memtend.core.agents.crux.folders import Folders
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.action_input import ActionInput
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field

_TYPE_BELOW = {"core": "learning", "redflag": "learning", "learning": "idea", "idea": "archived"}


def promote(folders: Folders, draft: Draft, given: ActionInput) -> str:
    doc = _require_memory(folders, draft, given.path)
    above, needed = folders.config(draft).promotion(doc.field("type")) or ("", 0)
    strength = schema.strength(doc)
    if strength < needed:
        draft.warnings.append(f"Its strength is {strength}; the agent would wait for {needed}.")
    return _change_type(draft, doc, above, "promote")


def demote(folders: Folders, draft: Draft, given: ActionInput) -> str:
    doc = _require_memory(folders, draft, given.path)
    return _change_type(draft, doc, _TYPE_BELOW.get(doc.field("type"), ""), "demote")


def reinforce(folders: Folders, draft: Draft, given: ActionInput) -> str:
    doc = _require_memory(folders, draft, given.path)
    strength = schema.strength(doc) + 1
    draft.put(set_field(doc, "strength", strength))
    trackers.refer(folders, draft, draft.document(doc.path), given.reason)
    return f"Reinforce {doc.path} to strength {strength}"


def _require_memory(folders: Folders, draft: Draft, path: str) -> Document:
    if not folders.is_memory(path):
        raise MemtendError(f"{path} is not a memory.", "The name of one ends in .memory.md.")
    return draft.document(path)


def _change_type(draft: Draft, doc: Document, new_type: str, verb: str) -> str:
    old_type = doc.field("type")
    if old_type == "archived":
        raise MemtendError(f"{doc.path} is in the archive.", "Restore it first.")
    if not new_type:
        hint = "Set its type, or archive it."
        raise MemtendError(f"There is no type to {verb} a “{old_type}” memory to.", hint)
    draft.put(set_field(doc, "type", new_type))
    return f"{verb.capitalize()} {doc.path} to {new_type}"
