"""memtend's core. What `__all__` lists is the public API; all else is internal and may change."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memtend.core.actions.entries import archive, delete, edit, move, new, restore, set_fields
    from memtend.core.actions.facts import add, confirm, doubt, retract, supersede
    from memtend.core.actions.inbox import capture, sort
    from memtend.core.actions.merge import merge
    from memtend.core.broker import Broker
    from memtend.core.errors import MemtendError
    from memtend.core.plan import Plan

__all__ = [
    "Broker",
    "MemtendError",
    "Plan",
    "add",
    "archive",
    "capture",
    "confirm",
    "delete",
    "doubt",
    "edit",
    "merge",
    "move",
    "new",
    "restore",
    "retract",
    "set_fields",
    "sort",
    "supersede",
]

_MODULES = (
    "errors",
    "plan",
    "broker",
    "actions.facts",
    "actions.entries",
    "actions.inbox",
    "actions.merge",
)


def __getattr__(name: str) -> object:
    """Import on first use: the browser's first frame needs none of the actions."""
    if name in __all__:
        for module_name in _MODULES:
            module = import_module(f"{__name__}.{module_name}")
            if getattr(getattr(module, name, None), "__module__", "") == module.__name__:
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
