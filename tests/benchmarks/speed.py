"""`make bench [ENTRIES=n]`: timings on a generated store, as ratios taken in one run."""

import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from stores import make_store
from terminal import Terminal

import memtend.core
from memtend.core import Broker, supersede
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.plan import purge, survey
from memtend.core.purge.subject import Subject
from memtend.core.storage.fingerprint_key import make_key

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
    broker.apply(purge(broker.view, found, make_key(broker.dirs)))
    receipt = purge_receipt.receipt(broker, found, broker.view)
    assert found.total() and (receipt.after.total(), receipt.ours) == (0, 0)


def browsing(root, env):
    """The cursor's p95, and the browser's peak memory in MB where Linux tells it."""
    with Terminal([MEMTEND, str(root)], env) as terminal:
        terminal.until("review due")
        terminal.drain(2)
        cursor = p95(key_times(terminal))
        terminal.press("/bado kime")
        terminal.drain(2)
        status = Path(f"/proc/{terminal.process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return cursor, peak and int(peak[1]) / 1024


def superseding(*brokers):
    """The median for each store, taken in turns."""

    def change(broker, path):
        fact = broker.view.document(path).facts[0]
        broker.apply(supersede(broker.view, path, fact, "Now it is quokka"))
        assert path in [hit.path for hit in broker.search("quokka", refresh=False)]

    def times(broker):
        paths = [card.path for card in broker.view.cards.values() if card.role == "entry"]
        return (timed(change, broker, path) for path in paths[:15])

    return map(median, zip(*zip(*map(times, brokers), strict=True), strict=True))


def small_store(scratch, entries):
    make_store(root := scratch / str(entries), entries)
    broker = Broker.open(root)
    broker.update_index()
    return broker


def main(entries, scratch):
    root, home = scratch / "store", scratch / "home"
    os.environ["MEMTEND_HOME"] = str(home)
    env = {**os.environ, "TERM": "xterm-256color", "PYTHONDONTWRITEBYTECODE": ""}
    env |= {f"XDG_{name}_HOME": str(scratch / name) for name in ("CACHE", "CONFIG")}  # For qmd.
    for folder in Path(memtend.core.__file__).parent.parent.iterdir():
        compileall.compile_dir(folder, quiet=1)
    writer = make_store(root, entries)
    browser, empty = [MEMTEND, str(root)], [sys.executable, "-c", EMPTY_APP]
    queries = [" ".join(writer.random.sample(writer.words[20:3000], 1 + n % 3)) for n in range(120)]
    print(f"{entries:,} entries, {os.cpu_count()} cores")

    def run(*command):
        start = time.perf_counter()
        status = subprocess.run(command, stdout=subprocess.DEVNULL, env=env).returncode
        if status not in ((0,) if command[0] == "qmd" else (0, 1)):  # 1 is "no hits".
            sys.exit(f"{command[0]} failed with status {status}, so its time means nothing.")
        return time.perf_counter() - start

    def cold():
        shutil.rmtree(home, ignore_errors=True)
        return first_frame(browser, "Facts", env)

    def beside_an_empty_app(name, frame, times):
        """In turns, so that both meet the same noise."""
        pairs = [(first_frame(empty, "painted", env), frame()) for _ in range(times)]
        base, ours = map(median, zip(*pairs, strict=True))
        report(name, ours, base, "an empty Textual app")

    beside_an_empty_app("First useful frame, cold", cold, 5)
    with Terminal(browser, env) as terminal:
        terminal.until("indexing", timeout=600)
        report("Cursor key to entry, p95, while indexing", p95(key_times(terminal)))
    shutil.rmtree(home)

    grep = shutil.which("rg")
    qmd = shutil.which("qmd") and run("qmd", "collection", "add", root, "--name", "bench")
    report("First catalog", reading := timed(lambda: Broker.open(root).close()))
    with Broker.open(root) as broker:
        indexing = timed(broker.update_index)
    report("First full index, the catalog included", reading + indexing, qmd, "qmd")
    beside_an_empty_app("First useful frame, warm", lambda: first_frame(browser, "Facts", env), 25)
    with small_store(scratch, 100) as small:
        (cursor, memory), (base, _) = browsing(root, env), browsing(small.root, env)
    report("Cursor key to entry, p95", cursor, base, "at 100 entries")
    print(f"{'The browser at its peak':<44}{memory or 0:>9,.0f} MB")

    def beside_rg(name, search, sample, summary):
        """In turns too."""
        pairs = [(grep and run("rg", "-il", query, root), search(query)) for query in sample]
        theirs, ours = zip(*pairs, strict=True)
        base = grep and median(theirs)
        report(name, summary(ours), base, f"rg -il ({base * 1000:.0f} ms)" if grep else "")

    if qmd:
        beside_rg("qmd search", partial(run, "qmd", "search"), queries[:15], median)
    command = partial(run, MEMTEND, "search", "--store", root)
    beside_rg("memtend search", command, queries[:15], median)
    with Broker.open(root) as broker, small_store(scratch, 1000) as small:
        search = partial(timed, broker.search, refresh=False)
        beside_rg("Ranked search in process, p95", search, queries, p95)
        ours, base = superseding(broker, small)
        report("Supersede, applied and searchable", ours, base, "at 1,000 entries")
        broker.history.snapshot()
        last = max(card for card in broker.view.cards.values() if card.role == "entry")
        seconds = timed(forget, broker, last.title)
        report("Purge, with its scrub and receipt", seconds, reading + indexing, "a full index")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000, Path(folder))
