"""A command for each action that only some layouts have."""

from typing import Any

import click

from memtend.cli.options import command, entry_argument, line_option
from memtend.cli.session import Session
from memtend.core.actions.layout_actions import run_on_entry, run_on_term
from memtend.core.layouts.action_table import LAYOUT_ACTIONS, LayoutAction


def _command_for(action: LayoutAction) -> click.Command:
    plan_for = run_on_term if action.takes == "term" else run_on_entry

    def run(session: Session, **given: Any) -> None:
        session.write(plan_for(session.view, action.name, **given))

    examples = [f"  memtend {action.name} {example}" for example in action.examples]
    run.__doc__ = "\n".join([action.command_help, "", "\b", "Examples:", *examples])
    for add_parameter in reversed(_parameters(action)):
        add_parameter(run)
    return command(action.name, writes=True)(run)


def _parameters(action: LayoutAction) -> list[Any]:
    if action.takes == "term":
        return [click.argument("term"), click.argument("meaning")]
    parameters = [entry_argument("entry")]
    if action.takes != "entry":
        parameters += [click.argument("fact", required=action.takes == "fact"), line_option]
    if action.reason_help:
        parameters.append(click.option("--reason", default="", help=action.reason_help))
    return parameters


COMMANDS = [_command_for(action) for action in LAYOUT_ACTIONS]
