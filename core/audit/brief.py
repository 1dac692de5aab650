"""The brief that `memtend audit` prints. Its wording is in `briefs/`; this fills in the store."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from string import Template
from typing import Literal

from memtend.core.actions import inbox
from memtend.core.audit.waiting import refs_of, waiting
from memtend.core.broker import Broker
from memtend.core.check_context import check_context, work_tree_of
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.project.git import GitError
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.proposals import Proposal
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import counted, one_line
from memtend.core.text.secrets import masked
from memtend.core.truth.citations import CitationCheck, vouched_for
from memtend.core.truth.conflicts import conflict_findings
from memtend.core.truth.current import current_documents, is_log
from memtend.core.truth.repeats import repeat_findings
from memtend.core.truth.suspects import suspect_findings
from memtend.core.view import View

Purpose = Literal["truth", "budget", "inbox"]

# A brief is passed as one argument, which Linux limits to 128 KB.
_MOST_SUSPECTS, _MOST_FILES = 40, 300

Covered = dict[str, set[int]]  # Lines, by path.


def brief(broker: Broker, purpose: Purpose = "truth", entries: Sequence[str] = ()) -> str:
    """It names files and lines, and quotes only the suspects: the agent reads the store itself."""
    view, tree = broker.view, work_tree_of(broker)
    chosen = [view.find(entry) for entry in entries]
    if purpose == "inbox":
        parts = {"files": _inbox_files(view, chosen), "loaded": _loaded_files(view)}
    else:
        covered = _covered_lines(view, tree, broker.history.proposals())
        context = check_context(broker)
        found = repeat_findings(context) if purpose == "budget" else suspect_findings(context)
        suspects = [one for one in found if view.card(one.path)]
        if purpose == "truth":
            suspects += conflict_findings(context)
        parts = {
            "files": _files(view, chosen, covered if purpose == "truth" else {}),
            "suspects": _suspects(suspects, chosen, covered),
            "loaded": _loaded_files(view),
        }
    store = shlex.quote(str(view.root))
    text = Template(_read(purpose) + _read("form")).substitute(
        parts,
        store=view.root,
        project=tree.folder if tree else "none, so the only evidence is other entries",
        command=f"memtend propose - --store {store} --layout {view.layout.name}",
    )
    return masked(text.rstrip())


def _read(name: str) -> str:
    return files("memtend.core.audit").joinpath(f"briefs/{name}.txt").read_text("utf-8")


def _covered_lines(view: View, tree: WorkTree | None, proposals: list[Proposal]) -> Covered:
    """The lines that a citation still stands behind, or that already have a proposal."""
    covered, check = defaultdict[str, set[int]](set), CitationCheck(view, tree)
    for proposal in proposals:
        words = vouched_for(view, proposal)
        try:
            stands = bool(words) and not any(map(check.fault, proposal.evidence))
        except GitError:
            stands = False
        for one in words if stands else ():
            covered[one.path].update(_span(one.line, one.words))
    for proposal in waiting(view, proposals):
        for ref in refs_of(view, proposal) or ():
            covered[ref.path].update(_span(ref.line, ref.words))
    return covered


def _span(line: int | None, quote: str) -> range:
    return range(line, line + quote.strip().count("\n") + 1) if line else range(0)


def _files(view: View, chosen: list[str], covered: Covered) -> str:
    loaded, rows = view.layout.always_loaded(view), []
    docs = view.documents(chosen) if chosen else [*current_documents(view), *_rules(view)]
    for doc in sorted(docs, key=lambda doc: doc.path not in loaded):
        skip = covered.get(doc.path, set())
        is_all_covered = skip and all(
            not skip.isdisjoint(range(f.line, f.block.end + 1)) for f in doc.facts
        )
        if is_all_covered or (is_log(doc.path) and not chosen):
            continue
        notes = [counted(len(doc.lines), "line")]
        notes += ["loaded at every start"] if doc.path in loaded else []
        notes += ["the project's instructions"] if doc.path in view.instructions else []
        notes += [f"already checked, so skip: {', '.join(map(str, sorted(skip)))}"] if skip else []
        rows.append(f"- {one_line(doc.path)} ({'; '.join(notes)})")
    return _listed(rows, _MOST_FILES, "None: every statement has been checked.")


def _rules(view: View) -> Iterator[Document]:
    """The project's own instruction files. The user's are about no project."""
    cards = view.instructions.values()
    return view.documents(c.path for c in cards if c.type == "project" and c.loads != "never")


def _suspects(suspects: list[Finding], chosen: list[str], covered: Covered) -> str:
    def rows() -> Iterator[str]:
        for suspect in suspects:
            places = [p for p in suspect.refs if p.line not in covered.get(p.path, ())]
            if places and (not chosen or any(place.path in chosen for place in places)):
                where = ", ".join(f"{p.path}:{p.line}" if p.line else p.path for p in places[:8])
                sentences = [suspect.message, *(one.sentence for one in suspect.reasons[:1])]
                why = excerpt(". ".join(sentences), 260)
                yield f"- {one_line(where)}: {why}"

    return _listed(list(rows()), _MOST_SUSPECTS, "None.")


def _loaded_files(view: View) -> str:
    rows = []
    for doc in view.documents(view.layout.always_loaded(view)):
        gauge = view.gauge(doc)
        rows.append(f"- {doc.path}: {gauge or counted(len(doc.lines), 'line')}")
    return _listed(rows, _MOST_FILES, "None.")


def _inbox_files(view: View, chosen: list[str]) -> str:
    paths = chosen or inbox.require_inbox(view).files(view)
    if not paths:
        raise MemtendError("The inbox is empty.", "To audit older notes, name them.")
    return _listed([f"- {one_line(path)}" for path in paths], _MOST_FILES, "")


def _listed(rows: list[str], most: int, if_none: str) -> str:
    more = [f"- and {len(rows) - most:,} more, which can wait for the next audit"]
    return "\n".join(rows[:most] + (more if len(rows) > most else [])) or if_none
