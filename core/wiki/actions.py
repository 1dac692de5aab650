"""The wiki's Plans. A layout that has no wiki refuses each."""

from collections.abc import Sequence

from memtend.core.actions.facts import require_text
from memtend.core.draft import Draft
from memtend.core.layouts.wiki import Clashes
from memtend.core.plan import Plan
from memtend.core.text.names import counted
from memtend.core.view import View


def index(view: View) -> Plan:
    """Start or refresh the index. From then on, every write refreshes it."""
    draft = Draft(view)
    return draft.plan(view.layout.wiki().index(draft))


def compile_pages(view: View, clashes: Clashes, entity: str | None = None) -> Plan:
    """Compile an entity's page, or else every page that is proposed or out of date."""
    draft, wiki = Draft(view), view.layout.wiki()
    entities = [one.entity for one in wiki.due(view)] if entity is None else [entity]
    done = [wiki.compile(draft, one, clashes) for one in entities]
    plan = draft.plan(done[0] if len(done) == 1 else f"Compile {counted(len(done), 'wiki page')}")
    return plan._replace(preview=bool(plan.changes))


def retire(view: View, entries: Sequence[str], *, force: bool = False) -> Plan:
    """Archive entries that a page covers."""
    draft, wiki = Draft(view), view.layout.wiki()
    return draft.plan(wiki.retire(draft, list(dict.fromkeys(map(view.find, entries))), force))


def audit(view: View, text: str) -> Plan:
    """Append a block to this month's audit archive."""
    draft = Draft(view)
    return draft.plan(view.layout.wiki().audit(draft, require_text(text)))


def dismiss(view: View, id: str, *, ignore: bool) -> Plan:
    """Clear a recorded contradiction, or leave it on the list, ignored."""
    draft = Draft(view)
    return draft.plan(view.layout.wiki().dismiss(draft, id, ignore))
