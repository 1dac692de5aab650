"""Promoting, demoting and reinforcing. The books move the file and record its old type."""

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.crux import schema, trackers
from memtend.core.layouts.crux.layout import Crux
from memtend.core.text.edits import set_field

_BELOW = {"core": "learning", "redflag": "learning", "learning": "idea", "idea": "archived"}


def take(crux: Crux, verb: str, draft: Draft, path: str, reason: str) -> str:
    if not crux.is_memory(path):
        raise MemtendError(f"{path} is not a memory.", "The name of one ends in .memory.md.")
    doc = draft.document(path)
    kind, strength = doc.field("type"), schema.strength(doc)
    if verb == "reinforce":
        draft.put(set_field(doc, "strength", strength + 1))
        trackers.refer(crux, draft, draft.document(path), reason)
        return f"Reinforce {path} to strength {strength + 1}"
    if kind == "archived":
        raise MemtendError(f"{path} is in the archive.", "Restore it first.")
    step = crux.config(draft).promotion(kind) if verb == "promote" else (_BELOW.get(kind, ""), 0)
    if not step or not step[0]:
        hint = "Set its type, or archive it."
        raise MemtendError(f"There is no type to {verb} a “{kind}” memory to.", hint)
    if strength < step[1]:
        draft.warnings.append(f"Its strength is {strength}; the agent would wait for {step[1]}.")
    draft.put(set_field(doc, "type", step[0]))
    return f"{verb.capitalize()} {path} to {step[0]}"
