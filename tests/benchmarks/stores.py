"""Seeded stores of any size, with entries of about 1.7 KB in an invented language."""

import random
import subprocess
from datetime import date, timedelta
from itertools import accumulate

SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
PER_FOLDER = 100


class Writer:
    def __init__(self, seed=1):
        self.random = random.Random(seed)
        words = {"".join(self.random.choices(SYLLABLES, k=2 + n % 3)) for n in range(30_000)}
        self.words = sorted(words)
        self.random.shuffle(self.words)
        self._zipf = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, count):
        return " ".join(self.random.choices(self.words, cum_weights=self._zipf, k=count))

    def fact(self):
        day = date(2026, 12, 1) - timedelta(self.random.randrange(900))
        source = self.random.choice(("stated", "observed", "inferred"))
        return f"- {day} · {source} · {self.text(self.random.randint(5, 11)).capitalize()}"


def make_store(root, entries):
    """A Clawic store, with dated facts in folders of a hundred entries."""
    writer = Writer()
    paths = [
        f"topic-{n // PER_FOLDER:04}/{writer.words[n % 20_000]}-{n}.md" for n in range(entries)
    ]
    rows = {}
    for path in paths:
        title = " ".join(writer.random.sample(writer.words, 2)).title()
        facts = sorted((writer.fact() for _ in range(15)), reverse=True)
        facts[3] += f" → {writer.random.choice(paths)}"
        past = [f"{writer.fact()}   (superseded 2026-12-01)" for _ in range(3)]
        head = [f"# {title}", "", f"**Keywords:** {writer.text(4).replace(' ', ', ')}"]
        lines = [*head, "**Updated:** 2026-12-01", "", "## Facts", *facts, "", "## History", *past]
        folder, name = path.split("/")
        (root / folder).mkdir(parents=True, exist_ok=True)
        (root / path).write_text("\n".join(lines) + "\n", "utf-8")
        rows.setdefault(folder, []).append(f"| {title} | 2026-12 | {name} |\n")
    top = "# Memory\n\n| Category | Items | Updated | Index |\n|---|---|---|---|\n"
    for folder, listed in rows.items():
        table = "| Name | Updated | File |\n|---|---|---|\n" + "".join(listed)
        (root / folder / "INDEX.md").write_text(f"# {folder}\n\n{table}", "utf-8")
        top += f"| {folder} | {len(listed)} | 2026-12-01 | {folder}/INDEX.md |\n"
    (root / "INDEX.md").write_text(top, "utf-8")
    (root / "config.yaml").write_text("index_split_at: 100\n")
    return writer


def make_prose_store(root, entries):
    """As Claude Code keeps memory: MEMORY.md lists topic files, each with frontmatter."""
    writer = Writer()

    def paragraph(sentences):
        lengths = [writer.random.randint(8, 20) for _ in range(sentences)]
        return " ".join(f"{writer.text(length).capitalize()}." for length in lengths)

    root.mkdir(parents=True)
    index = ["# Memory", ""]
    for number in range(entries):
        kind = ("user", "feedback", "project", "reference")[number % 4]
        words = writer.random.sample(writer.words, 3)
        name, description = " ".join(words).capitalize(), writer.text(12).capitalize()
        file = f"{kind}_{'_'.join(words)}.md"
        blocks = [
            f"---\nname: {name}\ndescription: {description}\ntype: {kind}\n---",
            paragraph(5),
            paragraph(4),
            f"**Why:** {paragraph(2)}",
            f"**How to apply:** {paragraph(2)}",
        ]
        (root / file).write_text("\n\n".join(blocks) + "\n", "utf-8")
        index.append(f"- [{name}]({file}) — {description}")
    (root / "MEMORY.md").write_text("\n".join(index) + "\n", "utf-8")
    return writer


def make_project(root, files, commits, entries):
    """A git project of 3 KB source files, with a prose store that names some of its code.

    The store is committed early, and each later commit rewrites parts of ten files.
    """
    store = root / ".claude/memory"
    writer = make_prose_store(store, entries)
    pick = writer.random.choice

    def function():
        name = "_".join(writer.random.sample(writer.words, 2))
        body = "".join(
            f"    {writer.text(1)} = {writer.text(3).replace(' ', '.')}()\n" for _ in range(8)
        )
        return f"def {name}({writer.text(1)}):\n{body}\n"

    code = {
        f"src/part{n // 100}/{writer.words[n]}.py": [function() for _ in range(10)]
        for n in range(files)
    }
    paths, stream = list(code), []

    def commit(number, message, texts):
        when = 1_750_000_000 + number * 3600
        stream.append(f"commit refs/heads/main\ncommitter B <b@example.org> {when} +0000\n")
        stream.append(f"data {len(message)}\n{message}\n")
        for path, text in texts.items():
            stream.append(f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n")

    commit(0, "Start", {path: "".join(parts) for path, parts in code.items()})
    memory = {
        f".claude/memory/{file.name}": file.read_text("utf-8") for file in sorted(store.iterdir())
    }
    for name in list(memory)[1:]:
        for path in writer.random.sample(paths, 3):
            symbol = code[path][0].split()[1].partition("(")[0]
            status = pick(("In progress:", "BUG:", "See"))
            memory[name] += f"\n{status} `{symbol}` in `{path}` {writer.text(8)}.\n"
    commit(1, "Remember", memory)
    for number in range(2, commits):
        changed = writer.random.sample(paths, 10)
        for path in changed:
            code[path][writer.random.randrange(3)] = function()
        commit(
            number, f"{writer.text(8)}\n\n{writer.text(30)}", {p: "".join(code[p]) for p in changed}
        )
    for words, given in (
        ("init -q -b main", None),
        ("fast-import --quiet", "".join(stream)),
        ("reset -q --hard", None),
    ):
        subprocess.run(
            ["git", "-C", root, *words.split()], input=given and given.encode(), check=True
        )
    return store
