"""Bringing a file that is loaded at every start back within its budget. No text is lost."""

from memtend.core.actions.extract import extract
from memtend.core.draft import Draft
from memtend.core.errors import NameTaken
from memtend.core.layouts.shared.listing import is_listable, rows_in
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.text.document import Document, Section
from memtend.core.text.edits import content_end
from memtend.core.text.fact_edits import fact_line
from memtend.core.view import View

GOAL = 0.75  # Of the budget: far enough down not to be asked again next month.
ROW_LENGTH = 150
_LEAST_HOOK, _LEAST_LINES, _LEAST_CHARACTERS = 40, 4, 400


def shrink(view: View, path: str, *, sections: bool = True, hooks: bool = True) -> Plan:
    draft = Draft(view)
    if sections:
        _extract_sections(draft, path)
    if hooks and view.layout.is_index(path):
        _shorten_hooks(draft, path)
    return draft.plan(f"Make room in {path}", bookkeeping=False)


def _unit_over_goal(view: View, doc: Document) -> str:
    """The unit in which the file is still too large, if it is."""
    gauge = view.gauge(doc)
    return gauge.unit if gauge and gauge.share > GOAL else ""


def _extract_sections(draft: Draft, path: str) -> None:
    tried: set[tuple[str, str]] = set()
    while True:
        doc = draft.document(path)
        unit = _unit_over_goal(draft, doc)
        if not unit:
            return
        bodies = {
            s: doc.lines[s.body : content_end(doc, s.end)] for s in _content_sections(draft, doc)
        }
        sizes = {
            section: len(body) if unit == "lines" else sum(map(len, body))
            for section, body in bodies.items()
            if (section.title, "".join(body)) not in tried
        }
        section = max(sizes, key=sizes.__getitem__, default=None)
        if not section or sizes[section] < (_LEAST_LINES if unit == "lines" else _LEAST_CHARACTERS):
            return
        tried.add((section.title, "".join(bodies[section])))
        for qualifier in ("", "notes", f"notes of {draft.today}"):
            try:
                view, entry = draft.after(Plan("")), NewEntry(section.title)
                draft.include(extract(view, path, section, entry, qualifier=qualifier))
                break
            except NameTaken:
                continue


def _content_sections(view: View, doc: Document) -> list[Section]:
    """The sections that hold facts, and not those that list entries for the agent to find."""
    links = [(link.row, path) for link, path in view.links(doc) if path]

    def says_things(section: Section) -> bool:
        own = [(row, path) for row, path in links if section.start <= row < section.end]
        facts = sum(section.body <= fact.block.start < section.end for fact in doc.facts)
        elsewhere = {path for row, path in links if not section.start <= row < section.end}
        has_only_link = view.layout.is_index(doc.path) and {path for _, path in own} - elsewhere
        return not has_only_link and 2 * len({row for row, _ in own}) < facts

    return [s for s in doc.sections if s != doc.heading and s.title.strip() and says_things(s)]


def _shorten_hooks(draft: Draft, path: str) -> None:
    """Shorten the hooks of an index, the longest first.

    A row with a second link, or a second line, stays as it is.
    """
    index = doc = draft.document(path)
    linked = [link.row for link, led in draft.links(index)]
    rows = [
        row for row in rows_in(draft, index) if row.is_plain and linked.count(row.link.row) == 1
    ]
    rows = [row for row in rows if row.place.end == row.place.start + 1]
    for row in sorted(rows, key=lambda row: -len(index.lines[row.link.row])):
        at, end, line = row.link.row, row.link.span[1], index.lines[row.link.row]
        if _unit_over_goal(draft, doc) in ("", "lines"):
            break
        short = _cut(line, max(ROW_LENGTH, end + _LEAST_HOOK))
        entry = draft.optional_document(row.path) if is_listable(draft, row.path) else None
        if entry and end < len(short) < len(line):
            hook = line[end:].lstrip("*_").lstrip(" :—–-").rstrip()
            if not any(
                hook in " ".join(t.split()) for t in (entry.text, entry.field("description"))
            ):
                draft.put_bookkeeping(
                    draft.layout.facts.add(draft, entry, [fact_line(hook, None, None)])
                )
            doc = doc.spliced(at, at + 1, [short])
    draft.write(path, doc.data)


def _cut(line: str, length: int) -> str:
    """Cut between words, and not within code."""
    if len(line) <= length:
        return line
    head = line[: length - 1]
    head = head.rpartition(" ")[0] if " " in head[-20:] else head
    head = head.rpartition("`")[0] if head.count("`") % 2 else head
    return head.rstrip(" ,;:—–-") + "…"
