"""The entry point: it finds a command, and loads only that command's module."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

import click

from memtend.core.layouts.action_table import LAYOUT_ACTIONS

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# By the heading in --help, then by module.
TOPICS = {
    "Browse": {"browser": "open demo"},
    "Read": {"show": "info ls show", "loads": "loads", "check": "check", "search": "search stores"},
    "Facts": {"facts": "add capture sort supersede retract doubt confirm extract"},
    "Entries": {
        "entries": "new set rename mv merge archive restore rm",
        "edit": "edit",
        "purge": "purge lift",
    },
    "Recall": {"recall": "context links timeline"},
    "Review": {
        "status": "status",
        "review": "review inbox changes snapshot",
        "audit": "audit propose proposals",
    },
    "Types and tiers": {
        "layout_actions": " ".join(action.name for action in LAYOUT_ACTIONS),
        "wiki": "wiki",
    },
    "Rules and skills": {"make_rule": "make-rule", "distill": "distill"},
    "In and out": {"transfer": "import sync export", "rehome": "rehome"},
    "History": {"history": "log undo redo"},
    "Setting up": {"setup": "init completion", "mcp": "mcp"},
}
EVERYDAY = "demo status review audit search show add capture supersede merge purge undo"
MODULES = {
    name: module
    for topic in TOPICS.values()
    for module, names in topic.items()
    for name in names.split()
}


class Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *_: Any, **extra: Any) -> NoReturn:
        """Run a command. Whatever goes wrong becomes a message and an exit status."""
        # Start-up makes many objects and no garbage; collecting them took a sixth of its time.
        gc.set_threshold(200_000)
        words = list(sys.argv[1:] if args is None else args)
        extra |= {"prog_name": "memtend", "standalone_mode": False}
        try:
            status = super().main(words, **extra)
        except Exception as error:
            if os.environ.get("MEMTEND_DEBUG"):
                raise
            from memtend.cli.failures import report

            # A usage error may come before --json has been parsed.
            options = words[: words.index("--")] if "--" in words else words
            status = report(error, as_json="--json" in options)
        gc.freeze()  # Nor is there any point in collecting at exit.
        sys.exit(status or 0)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """What names no command is for the browser."""
        if args == ["help", "all"]:
            ctx.meta["all"], args = True, ["--help"]
        if args[:1] == ["help"] and not os.path.lexists("help"):
            args = [*args[1:], "--help"]
        known = (*MODULES, *ctx.help_option_names, "--version")
        if not ctx.resilient_parsing and not (args and args[0] in known):
            if args:
                _refuse_slips(ctx, args)
            args = ["open", *args]
        if args[:1] == ["search"]:
            from memtend.cli.search import shield_exclusions

            args = shield_exclusions(args)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"memtend.cli.{MODULES[cmd_name]}")
        # A module that makes its commands from a table lists them as COMMANDS.
        held = getattr(module, "COMMANDS", vars(module).values())
        return next(one for one in held if isinstance(one, click.Command) and one.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The dozen that everyone needs. `memtend help all` has them all, by topic."""
        groups = {heading: " ".join(topic.values()) for heading, topic in TOPICS.items()}
        for heading, names in (groups if ctx.meta.get("all") else {"Commands": EVERYDAY}).items():
            found = filter(None, (self.get_command(ctx, name) for name in names.split()))
            with formatter.section(heading):
                formatter.write_dl([(f"{c.name:10}", c.get_short_help_str(70)) for c in found])
        if not ctx.meta.get("all"):
            formatter.write_paragraph()
            formatter.write_text(f"`memtend help all` lists all {len(MODULES)} commands.")

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        if incomplete.startswith((".", "~")) or "/" in incomplete:
            return [CompletionItem(incomplete, type="dir")]
        return super().shell_complete(ctx, incomplete)


def _refuse_slips(ctx: click.Context, args: list[str]) -> None:
    """A mistyped command, or options before a command, should not be taken for a store."""
    first = args[0]
    if first.startswith("-"):
        name = next((word for word in args if word in MODULES), None)
        if name and first != "--":
            ctx.fail(f"Options go after the command's name: `memtend {name} {first} ...`.")
    elif os.path.basename(first) == first and first != "~" and not os.path.lexists(first):
        from difflib import get_close_matches

        guess = "".join(f" Did you mean `{name}`?" for name in get_close_matches(first, MODULES, 1))
        ctx.fail(f"“{first}” is neither a command nor a folder.{guess}")


@click.group(
    cls=Commands,
    subcommand_metavar="[STORE | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="memtend", message="%(prog)s %(version)s")
def main() -> None:
    """See what your AI agents remember, and put it right.

    With no command, it opens the browser. A store is a folder of an agent's memory, an entry is a
    markdown file in it, and a fact is a list item or paragraph in an entry.

    \b
    Examples:
      memtend demo
      memtend ~/Clawic/data/memory
      memtend search engraver --store ~/notes
      memtend supersede --help
    """
