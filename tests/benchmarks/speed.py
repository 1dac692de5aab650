"""`make bench`: timings on generated stores, as ratios taken in one run."""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import chdir
from functools import cached_property, partial
from pathlib import Path
from statistics import median

from checkout import Checkout
from stores import Writer, make_project, make_prose_store, make_store
from terminal import Terminal
from timing import compare, in_turns, p95, report, time_command, timed

from memtend.core import Broker, supersede
from memtend.core.agents.claude.projects import memory_of
from memtend.core.purge.plan import purge
from memtend.core.purge.receipt import receipt
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.text.ref import ref_to

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    BINDINGS = [("ctrl+c", "quit")]
    def compose(self): yield Static("painted")
Empty().run()
"""
SETTLING = 2.1  # Seconds. The catalog reads a newer file again at every sweep.


class Bench:
    """The stores, queries and checkouts that the parts share."""

    def __init__(self, scratch, entries, baseline, clones):
        self.scratch, self.entries, self.clones = scratch, entries, clones
        self.ours = Checkout("this checkout", Path(__file__).parents[2], scratch / "home")
        self.checkouts = [self.ours]
        if baseline:
            self.checkouts.append(Checkout("the baseline", baseline, scratch / "baseline"))
        os.environ["MEMTEND_HOME"] = str(self.ours.home)
        writer = Writer()
        words = writer.words[20:3000]
        self.queries = [" ".join(writer.random.sample(words, 1 + n % 3)) for n in range(120)]

    @cached_property
    def store(self):
        return self.generate(make_store, "store", self.entries)

    def generate(self, make, name, entries):
        make(self.scratch / name, entries)
        time.sleep(SETTLING)
        return self.scratch / name

    def each_checkout(self, measure):
        """Sides for `compare`, from a function of a checkout and an input."""
        return {checkout.name: partial(measure, checkout) for checkout in self.checkouts}

    def warm(self, root):
        for checkout in self.checkouts:
            checkout.build_index(root)

    def qmd(self, *args):
        folders = {f"XDG_{kind}_HOME": str(self.scratch / "qmd") for kind in ("CACHE", "CONFIG")}
        return time_command(["qmd", *args], os.environ | folders)

    def qmd_index(self):
        shutil.rmtree(self.scratch / "qmd", ignore_errors=True)
        return self.qmd("collection", "add", self.store, "--name", "bench")


def grep(root, query):
    return time_command(["rg", "-il", query, root], statuses=(0, 1))


def empty_app(bench):
    def first_frame(_):
        with Terminal([sys.executable, "-c", EMPTY_APP], bench.ours.env) as terminal:
            return terminal.until("painted")

    return {"an empty Textual app": first_frame}


def compare_frames(bench, title, first_frame, rounds):
    sides = bench.each_checkout(lambda checkout, _: first_frame(checkout))
    compare(title, sides | empty_app(bench), range(rounds))


def first_index(bench):
    def build(checkout, _):
        checkout.drop_caches()
        return checkout.build_index(root)

    root, sides = bench.store, bench.each_checkout(build)
    if shutil.which("qmd"):
        sides["qmd"] = lambda _: bench.qmd_index()
    compare("First full index, the catalog included", sides, range(3))


def search(bench):
    root = bench.store
    bench.warm(root)
    rivals = {"rg -il": partial(grep, root)} if shutil.which("rg") else {}
    sides = bench.each_checkout(lambda checkout, query: checkout.run("search", root, query))
    sides |= rivals
    if shutil.which("qmd"):
        if not (bench.scratch / "qmd").exists():
            bench.qmd_index()
        sides["qmd"] = partial(bench.qmd, "search")
    compare("memtend search", sides, bench.queries[:21])

    with Broker.open(root) as broker:
        in_process = partial(timed, broker.search, refresh=False)
        times = in_turns({"ours": in_process} | rivals, bench.queries)
    medians = {name: median(times[name]) for name in rivals}
    report("Ranked search in process, median", median(times["ours"]), medians)
    report("Ranked search in process, p95", p95(times["ours"]), medians)


def frames(bench):
    def warm(checkout):
        return checkout.first_frame(root, "Facts")

    def cold(checkout):
        checkout.drop_caches()
        return warm(checkout)

    root = bench.store
    bench.warm(root)
    compare_frames(bench, "First useful frame, warm", warm, 21)
    compare_frames(bench, "First useful frame, cold", cold, 5)


def key_times(terminal):
    """From a cursor key until the next entry's path is painted."""
    times = []
    for _ in range(60):
        terminal.drain(0.05)
        terminal.press("j")
        times.append(terminal.until(".md"))
    return times


def browse(checkout, root):
    """The cursor's p95, and the browser's peak memory in MB where Linux tells it."""
    checkout.build_index(root)
    with checkout.browse(root) as terminal:
        terminal.until("1 of ")
        terminal.drain(8)  # The checks in the background come to their end.
        cursor = p95(key_times(terminal))
        terminal.press("/bado kime")
        terminal.drain(2)
        status = Path(f"/proc/{terminal.process.pid}/status")
        if not status.exists():
            return cursor, None
        return cursor, int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024


def keys(bench):
    bench.ours.drop_caches()
    with bench.ours.browse(bench.store) as terminal:
        terminal.until("indexing", timeout=600)
        report("Cursor key to entry, p95, while indexing", p95(key_times(terminal)))
    cursor, memory = browse(bench.ours, bench.store)
    others = {one.name: browse(one, bench.store)[0] for one in bench.checkouts[1:]}
    others["at 100 entries"], _ = browse(bench.ours, bench.generate(make_store, "hundred", 100))
    report("Cursor key to entry, p95", cursor, others)
    if memory:
        print(f"{'The browser at its peak':<44}{memory:>9,.0f} MB")


def check(bench):
    def first(checkout, _):
        checkout.drop_caches()
        checkout.build_catalog(root)
        return checkout.run("check", root)

    root, sides = bench.store, bench.each_checkout(first)
    sides["repeat"] = lambda _: bench.ours.run("check", root)
    medians = {name: median(times) for name, times in in_turns(sides, range(3)).items()}
    ours, repeat = medians.pop(bench.ours.name), medians.pop("repeat")
    report("First memtend check, with a warm catalog", ours, medians)
    report("The same again, with nothing changed", repeat, {"the first": ours})


def first_and_again(bench, title, root):
    """Time the review with only the catalog and the index cached, and then with all."""

    def first(_):
        for results in bench.ours.home.rglob("results"):
            shutil.rmtree(results)
        return bench.ours.run("review", root)

    bench.warm(root)
    sides = {"first": first, "again": lambda _: bench.ours.run("review", root)}
    first, again = map(median, in_turns(sides, range(3)).values())
    report(f"{title}: first review", first)
    report("The same again, with nothing changed", again, {"the first": first})


def review(bench):
    first_and_again(bench, f"{bench.entries:,} entries", bench.store)


def suspects(bench):
    root = make_project(bench.scratch / "project", 10_000, 1000, 100)
    time.sleep(SETTLING)
    first_and_again(bench, "A large project", root)
    compare_frames(
        bench, "A large project: first frame", lambda one: one.first_frame(root, "1 of "), 11
    )


def prose(bench):
    root = bench.generate(make_prose_store, "prose", 100)
    bench.warm(root)
    compare_frames(
        bench, "100 prose entries: first frame", lambda one: one.first_frame(root, "1 of "), 11
    )
    sides = bench.each_checkout(lambda checkout, query: checkout.run("search", root, query))
    compare("100 prose entries: memtend search", sides, bench.queries[:11])
    sides = bench.each_checkout(lambda checkout, _: checkout.run("check", root))
    compare("100 prose entries: memtend check", sides, range(11))


def home(bench):
    """Ten projects of 30 prose entries each. The last has a password, and the others a change."""
    ours, roots = bench.ours, []
    for number in range(10):
        project = ours.home / f"work/project{number}"
        project.mkdir(parents=True)
        roots.append(memory_of(project, ours.home))
        make_prose_store(roots[-1], 30)
        ours.run("snapshot", roots[-1])
        line = "Shop password: Tr0ub4dor&3x" if number == 9 else "Be brief"
        (roots[-1] / "news.md").write_text(f"- {line}\n")
    time.sleep(SETTLING)

    def status(_, *, changed=False):
        for kept in ours.home.rglob("results/needs") if changed else ():
            kept.unlink()
        return ours.run("status", roots[0])

    def start(text, keys, *store, ahead=True):
        with ours.browse(*store) as terminal:
            if not ahead:
                terminal.until("help")
                terminal.drain(3)
                terminal.press(keys)
                return terminal.until(text)
            seconds = terminal.until("help")
            if keys:
                terminal.press(keys)
                seconds += terminal.until(text)
            return seconds

    ls = {"ls": lambda _: ours.run("ls", roots[0])}
    compare("memtend status", {"ours": status} | ls, range(21))
    compare(
        "The same, just after a change", {"ours": partial(status, changed=True)} | ls, range(11)
    )
    with chdir(ours.home):
        for title, measure in {
            "The home screen of ten stores": lambda _: start("", ""),
            "From w to the first question, of all": lambda _: start("no secret", "w", ahead=False),
            "From the start to that question": lambda _: start("no secret", "w"),
            "From w to the first question, of one": lambda _: start(
                "keep", "w", roots[0], ahead=False
            ),
            "From the start to that one": lambda _: start("keep", "w", roots[0]),
        }.items():
            compare(title, {"ours": measure} | empty_app(bench), range(5))


def projects(bench):
    """Real projects: in each, the Claude Code store that has the most files."""
    for project in sorted(bench.clones.iterdir()) if bench.clones else ():
        stores = [*project.glob(".claude/memory"), *project.glob(".claude/agent-memory/*")]
        if stores:
            real_store(bench, project.name, max(stores, key=lambda root: len(os.listdir(root))))


def real_store(bench, name, root):
    def first_review(checkout, _):
        checkout.drop_caches()
        return checkout.run("review", root)

    compare(f"{name}: first review", bench.each_checkout(first_review), range(3))
    bench.warm(root)
    sides = bench.each_checkout(lambda checkout, _: checkout.run("check", root))
    compare(f"{name}: check", sides, range(7))
    sides = bench.each_checkout(lambda checkout, query: checkout.run("search", root, query))
    compare(f"{name}: search", sides, ["test", "how to build", "never commit"] * 3)


def entries_of(broker):
    return [card for card in broker.view.cards.values() if card.role == "entry"]


def time_supersede(broker, number):
    def change():
        doc = broker.view.document(path)
        fact = ref_to(doc, doc.facts[0])
        broker.apply(supersede(broker.view, path, fact, "Now it is quokka"))
        assert path in [hit.path for hit in broker.search("quokka", refresh=False)]

    path = entries_of(broker)[number].path
    return timed(change)


def forget(broker, name):
    found = survey(broker.view, Subject(name))
    broker.apply(purge(broker.view, found, make_key(broker.dirs)))
    result = receipt(broker, found, broker.view)
    assert found.total() and (result.after.total(), result.ours) == (0, 0)


def edits(bench):
    bench.ours.drop_caches()
    indexing = bench.ours.build_index(bench.store)
    small_root = bench.generate(make_store, "thousand", 1000)
    with Broker.open(bench.store) as broker, Broker.open(small_root) as small:
        small.update_index()
        sides = {
            "ours": partial(time_supersede, broker),
            "at 1,000 entries": partial(time_supersede, small),
        }
        compare("Supersede, applied and searchable", sides, range(15))
        broker.history.snapshot()
        seconds = timed(forget, broker, max(entries_of(broker)).title)
        report("Purge, with its scrub and receipt", seconds, {"a full index": indexing})


# `edits` changes the store, so it comes last.
PARTS = {
    "index": first_index,
    "search": search,
    "frames": frames,
    "keys": keys,
    "check": check,
    "prose": prose,
    "home": home,
    "review": review,
    "suspects": suspects,
    "projects": projects,
    "edits": edits,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--baseline", type=Path, help="another checkout, to run in turns with this")
    parser.add_argument("--clones", type=Path, help="a folder of real projects, for `projects`")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), arguments.entries, arguments.baseline, arguments.clones)
        print(f"{arguments.entries:,} entries, {os.cpu_count()} cores")
        for name, part in PARTS.items():
            if name in arguments.parts:
                part(bench)


if __name__ == "__main__":
    main()
