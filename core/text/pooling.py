"""Pooling the bodies of two entries. Two statements are the same only under the same lead-in."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import takewhile

from memtend.core.text import edits
from memtend.core.text.blocks import LIST_BREAK, SEPARATOR, cells, heading_text, margin
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.labels import with_distinct_labels
from memtend.core.text.line_parts import read_line_parts
from memtend.core.text.outline import LED, Kind, Node, outline


def pool_body(doc: Document, other: Document, *, by_date: bool = True) -> Document:
    """Add to `doc` what only the body of `other` has, each part under its own headings.

    With `by_date`, a section that is one list of dated facts is sorted, the newest first.
    """
    if not other.blocks:
        return doc
    doc, other = _with_closed_fence(doc), _with_closed_fence(with_distinct_labels(other, doc))
    return _Pooling(doc, other, by_date).run()


def _with_closed_fence(doc: Document) -> Document:
    """Close a code block that runs to the end of the file, and would swallow what is added."""
    if not doc.blocks or doc.blocks[-1].kind != "code":
        return doc
    probed = edits.insert(doc, len(doc.lines), ["probe"])
    return probed.spliced(edits.content_end(probed, len(probed.lines) - 1), len(probed.lines), [])


class _Pooling:
    """Walks the two outlines side by side, and gathers insertions, to make them all at once.

    `mine` is always a node of the entry that stays, and `theirs` one of the other.
    """

    def __init__(self, doc: Document, other: Document, by_date: bool) -> None:
        self._doc, self._other, self._by_date = doc, other, by_date
        self._mine, self._theirs = _keyed_outline(doc), _keyed_outline(other)
        self._added = defaultdict[int, list[str]](list)  # By the row that they precede.
        self._last_added: dict[int, Node] = {}
        self._sorted: list[Hunk] = []
        self._known_anywhere = {n.key for n in self._mine.walk() if n.kind == "definition"}
        # A dated fact means the same under the title as under `## Facts`.
        facts = [node for node in self._mine.children if node.key == "facts"]
        loose = [child for section in (self._mine, *facts) for child in section.children]
        self._dated = _keys_of(node for node in loose if node.fact and node.fact.date)
        self._is_separated = SEPARATOR in doc.lines

    def run(self) -> Document:
        self._pool_section(self._mine, self._theirs)
        hunks = list(self._sorted)
        for row, lines in self._added.items():
            below = self._doc.lines[row] if row < len(self._doc.lines) else ""
            gap = [""] if below.strip() not in ("", SEPARATOR) else []
            hunks.append(Hunk(row, row, (*lines, *gap)))
        return self._doc.edited(hunks)

    def _pool_section(self, mine: Node, theirs: Node) -> None:
        my_own, their_own = (
            [node for node in section.children if node.kind != "section"]
            for section in (mine, theirs)
        )
        is_main = mine is self._mine or mine.key == "facts"
        fresh = self._pool_matches(my_own, their_own, self._dated if is_main else set())
        if mine is self._mine or not (self._by_date and self._add_by_date(my_own, fresh)):
            self._add_statements(my_own, fresh, mine.body)
        self._pool_subsections(mine, theirs, my_own)

    def _pool_subsections(self, mine: Node, theirs: Node, my_own: list[Node]) -> None:
        """Pool the sections that both have. The others go last, but before History."""
        siblings = mine.children[len(my_own) :]
        twins, fresh = _by_key(siblings), []
        for section in (node for node in theirs.children if node.kind == "section"):
            if twins[section.key]:
                self._pool_section(twins[section.key].popleft(), section)
            else:
                fresh.append(section)
        history = siblings[-1] if siblings and siblings[-1].key == "history" else None
        above = mine.children[: -1 if history else None]
        row = above[-1].end if above else mine.body
        for section in sorted(fresh, key=lambda section: section.key == "history"):
            # A deeper heading would fall under the section above, and a higher one leave its own.
            level = max(section.level, mine.level + 1)
            if siblings:
                level = siblings[-1].level if history else min(level, siblings[-1].level)
            self._add(row, self._with_level(section, level), section, None)

    def _pool_matches(self, mine: list[Node], theirs: list[Node], known: set[object]) -> list[Node]:
        """Pool the titles, lead-ins and tables that both have, and return what is left to add."""
        known = known | _keys_of(mine)
        twins = _by_key(node for node in mine if node.kind in ("title", "lead-in", "table"))
        wholes = {_whole_key(node) for node in mine if node.children}
        steps = _steps_to_add(mine, theirs)
        fresh: list[Node] = []
        for node in theirs:
            if node.kind == "head" or node.key in self._known_anywhere:
                continue
            if node.kind == "rule":
                is_new = bool(fresh) and fresh[-1].kind != "rule"
            elif node.children:
                twin = twins[node.key][0] if twins[node.key] else None
                is_new = _whole_key(node) not in wholes
                if is_new and twin and self._pool_twins(twin, node):
                    twins[node.key].popleft()
                    is_new = False
            else:
                is_new = steps.get(node.start, node.key not in known)
            if is_new:
                fresh.append(node)
        return _without_last(fresh, "rule")

    def _pool_twins(self, mine: Node, theirs: Node) -> bool:
        """Pool what stands under two equal lines. Under a lead-in, only bullets can be pooled."""
        if mine.kind != theirs.kind:
            return False
        are_lists = _is_one_list(self._doc, mine) and _is_one_list(self._other, theirs)
        if mine.kind == "lead-in" and not are_lists:
            return False
        fresh = self._pool_matches(mine.children, theirs.children, set())
        if mine.kind == "title":
            self._add_statements(mine.children, fresh, mine.body)
        else:
            self._add_run(mine.end, mine.children[-1] if mine.children else None, fresh)
        return True

    def _add_statements(self, mine: list[Node], fresh: list[Node], first_row: int) -> None:
        """Add statements in their order, where no title or lead-in of ours would take them in."""
        mine = _without_last(mine, "rule")
        my_untitled = list(takewhile(lambda node: node.kind != "title", mine))
        statements = _without_last(fresh, "definition")
        untitled = list(takewhile(lambda node: node.kind != "title", statements))
        bullets = list(takewhile(lambda node: node.kind == "bullet", untitled))
        for above, nodes in (
            (_without_last(my_untitled, "lead-in", "definition"), bullets),
            (_without_last(my_untitled, "definition"), untitled[len(bullets) :]),
            (_without_last(mine, "definition"), statements[len(untitled) :]),
            (mine, fresh[len(statements) :]),
        ):
            last = above[-1] if above else None
            self._add_run(last.end if last else first_row, last, nodes)

    def _add_by_date(self, mine: list[Node], fresh: list[Node]) -> bool:
        """Sort a section that is one list with dated facts, newest first. Undated ones go last."""
        pairs = [(self._doc, node) for node in mine] + [(self._other, node) for node in fresh]
        if any(node.kind != "bullet" or margin(doc.lines[node.start]) for doc, node in pairs):
            return False
        if not (mine and fresh and any(_date(node) for _, node in pairs)):
            return False
        pairs.sort(key=lambda pair: _date(pair[1]), reverse=True)
        marker, lines = self._doc.lines[mine[0].start][0], []
        for doc, node in pairs:
            lines += [marker + doc.lines[node.start][1:], *doc.lines[node.start + 1 : node.end]]
        self._sorted.append(Hunk(mine[0].start, mine[-1].end, tuple(lines)))
        return True

    def _add_run(self, row: int, above: Node | None, nodes: Sequence[Node]) -> None:
        """Add their nodes at `row`, which follows our node `above`."""
        for node in nodes:
            self._add(row, self._other.lines[node.start : node.end], node, above)

    def _add(self, row: int, lines: list[str], node: Node, above: Node | None) -> None:
        previous = self._last_added.get(row)
        if previous:
            seam = self._seam(self._other, previous, node)
        elif above:
            seam = self._seam(self._doc, above, node)
        else:
            line_above = self._doc.lines[row - 1] if row else ""
            is_list_under_heading = node.kind == "bullet" and line_above.startswith("##")
            seam = [""] if line_above.strip() and not is_list_under_heading else []
        if above and above.kind == node.kind == "bullet" and not margin(lines[0]):
            # Another marker would start another list.
            lines = [self._doc.lines[above.start].lstrip()[0] + lines[0][1:], *lines[1:]]
        self._added[row] += [*seam, *lines]
        self._last_added[row] = node

    def _seam(self, doc: Document, above: Node, below: Node) -> list[str]:
        """The lines between a node of `doc` and one of theirs, which keep the two apart."""
        if doc is self._other and above.end == edits.content_end(doc, below.start):
            return doc.lines[above.end : below.start]  # They were neighbours.
        if self._is_separated and "rule" not in (above.kind, below.kind):
            return [SEPARATOR]
        if below.kind == "section":
            return [""]
        last = above
        while last.children:
            last = last.children[-1]
        is_deeper = len(margin(self._other.lines[below.start])) > len(margin(doc.lines[last.start]))
        would_nest = is_deeper and last.kind in ("bullet", "steps", "definition")
        would_be_led = above.kind == "lead-in" and below.kind in LED
        would_be_led = would_be_led or (last.kind == "lead-in" and below.kind != "title")
        if would_nest or would_be_led or last.kind == below.kind == "steps":
            return ["", LIST_BREAK, ""]
        return [] if last.kind == below.kind and last.kind in ("bullet", "row") else [""]

    def _with_level(self, section: Node, level: int) -> list[str]:
        """The lines of one of their sections, with its headings moved to start at this level."""
        lines = self._other.lines[section.start : section.end]
        if level == section.level:
            return lines
        for node in reversed([node for node in section.walk() if node.kind == "section"]):
            marks = "#" * min(node.level + level - section.level, 6)
            start, body = node.start - section.start, node.body - section.start
            lines[start:body] = [f"{marks} {heading_text(lines[start])}"]
        return lines


def _keyed_outline(doc: Document) -> Node:
    """An outline in which two nodes with one `key` say the same."""
    root = outline(doc)
    for node in root.walk():
        if node.kind == "section":
            continue
        is_one_fact = node.kind in ("bullet", "prose", "title", "lead-in")
        if node.fact and is_one_fact and node.body == node.fact.block.end:
            node.key = (*_fact_key(node.fact), *_extras(doc, node.fact))
        elif node.kind in ("table", "row") and "^" not in doc.lines[node.body - 1][:1]:
            node.key = tuple(cells(doc.lines[node.start]))
        else:
            node.key = "\n".join(line.rstrip() for line in doc.lines[node.start : node.body])
    return root


def _fact_key(fact: Fact) -> tuple[object, ...]:
    """What two facts share if they say the same. Their notes and tails are left out."""
    return " ".join(fact.text.split()), fact.state, fact.date, fact.source, fact.is_ticked


def _extras(doc: Document, fact: Fact) -> list[object]:
    """What a fact holds beside its text: its notes, its tail, and the lines that name it."""
    parts = read_line_parts(doc.lines, fact.block)
    is_escaped = "\\[" in parts.words[0]  # `\[kiln]` is words, and `[kiln]` may be a link.
    return list(filter(None, [is_escaped, *fact.notes.items(), fact.tail, *parts.tail_lines]))


def _steps_to_add(mine: list[Node], theirs: list[Node]) -> dict[int, bool]:
    """Find their run of bullets in which one comes again, and tell by row which of them to add.

    Such a run is a sequence of steps, so it is kept in one piece. Ours may begin it, or hold it.
    """
    counts = Counter(node.key for node in theirs if node.kind == "bullet")
    repeated = [at for at, node in enumerate(theirs) if counts[node.key] > 1]
    steps = theirs[repeated[0] : repeated[-1] + 1] if repeated else []
    keys, ours = [node.key for node in steps], [node.key for node in mine]
    if len(set(keys)) < 2:
        return {}
    if any(ours[at : at + len(keys)] == keys for at in range(len(ours))):
        return {node.start: False for node in steps}
    shared = max(count for count in range(len(keys)) if not count or ours[-count:] == keys[:count])
    return {node.start: at >= shared for at, node in enumerate(steps)}


def _keys_of(nodes: Iterable[Node]) -> set[object]:
    """What need not be said again. A fact with a note or an id also stands for itself without."""
    keys = set[object]()
    for node in nodes:
        if not node.children:
            keys.add(node.key)
        if node.fact and node.kind in ("bullet", "prose") and node.end == node.fact.block.end:
            keys.add(_fact_key(node.fact))
    return keys


def _is_one_list(doc: Document, lead_in: Node) -> bool:
    markers = {doc.lines[node.start][0] for node in lead_in.children}
    is_bullets = all(node.kind == "bullet" for node in lead_in.children)
    return is_bullets and len(markers) <= 1 and not markers & {" ", "\t"}


def _without_last(nodes: list[Node], *kinds: Kind) -> list[Node]:
    """The nodes, less those of these kinds that come last."""
    end = len(nodes)
    while end and nodes[end - 1].kind in kinds:
        end -= 1
    return nodes[:end]


def _by_key(nodes: Iterable[Node]) -> defaultdict[object, deque[Node]]:
    found: defaultdict[object, deque[Node]] = defaultdict(deque)
    for node in nodes:
        found[node.key].append(node)
    return found


def _whole_key(node: Node) -> object:
    return node.key, tuple(map(_whole_key, node.children))


def _date(node: Node) -> str:
    return (node.fact.date if node.fact else None) or ""
