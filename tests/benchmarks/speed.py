"""`make bench [ENTRIES=n]`: timings on a generated store, as ratios taken in one run."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from stores import make_store
from terminal import Terminal

import memtend.core
from memtend.core import Broker, forgetting, supersede
from memtend.core.actions.purge import purge, survey
from memtend.core.storage.key import make_key
from memtend.core.text.subject import Subject

MEMTEND = str(Path(sys.executable).with_name("memtend"))
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    BINDINGS = [("ctrl+c", "quit")]
    def compose(self): yield Static("painted")
Empty().run()
"""


def timed(work, *args, **options):
    start = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - start


def p95(times):
    return quantiles(times, n=20)[-1]


def report(name, seconds, base=None, of=""):
    ratio = f"{seconds / base:6.2f}x {of}" if base else ""
    print(f"{name:<44}{seconds * 1000:>9,.0f} ms  {ratio}", flush=True)


def first_frame(command, text, env):
    with Terminal(command, env) as terminal:
        return terminal.until(text)


def key_times(terminal, count=60):
    """From a cursor key until the next entry's path is painted."""
    times = []
    for _ in range(count):
        terminal.drain(0.05)
        terminal.press("j")
        times.append(terminal.until(".md"))
    return times


def forget(broker, name):
    found = survey(broker.view, Subject(name))
    broker.apply(purge(broker.view, found, make_key(broker.home)))
    receipt = forgetting.receipt(broker, found, broker.view)
    assert found.total() and (receipt.after.total(), receipt.ours) == (0, 0)


def main(entries, scratch):
    root, home = scratch / "store", scratch / "home"
    os.environ["MEMTEND_HOME"] = str(home)
    env = {**os.environ, "TERM": "xterm-256color", "PYTHONDONTWRITEBYTECODE": ""}
    for folder in Path(memtend.core.__file__).parent.parent.iterdir():
        compileall.compile_dir(folder, quiet=1)
    writer = make_store(root, entries)
    browser, empty = [MEMTEND, str(root)], [sys.executable, "-c", EMPTY_APP]
    print(f"{entries:,} entries, {os.cpu_count()} cores")

    base = median(first_frame(empty, "painted", env) for _ in range(5))
    report("An empty Textual app", base)
    with Terminal(browser, env) as terminal:
        report("First useful frame, cold", terminal.until("Facts"), base, "empty app")
        terminal.until("indexing")
        report("Cursor key to entry, p95, while indexing", p95(key_times(terminal)))
    shutil.rmtree(home)

    report("First catalog", timed(lambda: Broker.open(root).close()))
    with Broker.open(root) as broker:
        report("First full index", indexing := timed(broker.update_index))
    # In turns, so that both meet the same noise.
    pairs = [
        (first_frame(empty, "painted", env), first_frame(browser, "Facts", env)) for _ in range(9)
    ]
    base, warm = map(median, zip(*pairs, strict=True))
    report("First useful frame, warm", warm, base, "empty app")
    with Terminal(browser, env) as terminal:
        terminal.drain(3)
        report("Cursor key to entry, p95", p95(key_times(terminal)))

    queries = [" ".join(writer.random.sample(writer.words[20:3000], 1 + n % 3)) for n in range(60)]
    quiet, grep = {"stdout": subprocess.DEVNULL, "env": env}, None
    if shutil.which("rg"):
        grep = median(timed(subprocess.run, ["rg", "-il", q, root], **quiet) for q in queries[:9])
        report("rg -il", grep)
    searches = ([MEMTEND, "search", query, "--store", root] for query in queries[:9])
    report(
        "memtend search", median(timed(subprocess.run, s, **quiet) for s in searches), grep, "rg"
    )
    with Broker.open(root) as broker:
        times = [timed(broker.search, query, refresh=False) for query in queries]
        report("Ranked search in process, p95", p95(times), grep, "rg")

        def change(path):
            fact = broker.view.document(path).facts[0]
            broker.apply(supersede(broker.view, path, fact, "Now it is quokka"))
            assert path in [hit.path for hit in broker.search("quokka", refresh=False)]

        paths = [card.path for card in broker.view.cards.values() if card.role == "entry"]
        report("Supersede, applied and searchable", median(timed(change, p) for p in paths[:15]))
        broker.past.snapshot()
        seconds = timed(forget, broker, broker.view.cards[paths[-1]].title)
        report("Purge, with its scrub and receipt", seconds, indexing, "full index")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000, Path(folder))
