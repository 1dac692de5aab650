"""The wiki's Plans. Each is refused in a layout that has no wiki."""

from collections.abc import Sequence

from memtend.core.agents.tiered.wiki import compiling, indexes, logs, retiring, unresolved
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.names import counted
from memtend.core.view import View


def index(view: View) -> Plan:
    """Start or refresh the index. From then on, every write refreshes it."""
    draft = _wiki_draft(view)
    if left_out := indexes.refresh(draft, start=True):
        omitted = counted(left_out, "file")
        draft.warnings.append(f"{indexes.INDEX} is full, and leaves out {omitted}.")
    return draft.plan("Refresh the wiki's index")


def compile_pages(view: View, clashes: compiling.Clashes, entity: str | None = None) -> Plan:
    """Compile an entity's page, or else every page that is proposed or out of date."""
    draft = _wiki_draft(view)
    entities = [page.entity for page in due_pages(view)] if entity is None else [entity]
    done = [compiling.compile(draft, one, clashes) for one in entities]
    plan = draft.plan(done[0] if len(done) == 1 else f"Compile {counted(len(done), 'wiki page')}")
    return plan._replace(preview=bool(plan.changes))


def due_pages(view: View) -> list[compiling.Due]:
    """List the pages that are proposed, or out of date."""
    return compiling.due(view) if view.layout.files.wiki else []


def retire(view: View, entries: Sequence[str], *, force: bool = False) -> Plan:
    """Archive entries that a page covers."""
    draft = _wiki_draft(view)
    paths = list(dict.fromkeys(map(view.find, entries)))
    return draft.plan(retiring.retire(draft, paths, force))


def audit(view: View, text: str) -> Plan:
    """Append a block to this month's audit archive."""
    draft = _wiki_draft(view)
    return draft.plan(logs.audit(draft, require_text(text)))


def dismiss(view: View, id: str, *, ignore: bool) -> Plan:
    """Clear a recorded contradiction, or leave it on the list, ignored."""
    draft = _wiki_draft(view)
    return draft.plan(unresolved.dismiss(draft, id, ignore))


def _wiki_draft(view: View) -> Draft:
    if not view.layout.files.wiki:
        raise MemtendError(
            f"A {view.layout.name} store has no wiki.", "Only a tiered store has one."
        )
    return Draft(view)
