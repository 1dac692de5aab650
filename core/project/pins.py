"""The versions of tools and dependencies that a project's manifests and pin files give."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.project.work_tree import WorkTree

_VERSION = r"(?P<sign>[\^~=<>]{0,2}) ?v?(?P<version>\d+(?:\.\d+){0,3})"
_ALONE = rf"^\s*(?:[a-z]+-)?{_VERSION}\s*$"
_TOML_VALUE = rf"""\s*=\s*(?:\{{[^}}]*?version\s*=\s*)?["']{_VERSION}"""
_REQUIREMENT = rf"(?P<name>[A-Za-z][\w.-]*)(?:\[[\w,-]*\])? ?(?=[=~>]=){_VERSION}"

# By a file's name: the form of each line that gives a version, and its name if the line has none.
_FORMS: dict[str, list[tuple[str, str]]] = {
    r"\.nvmrc|\.node-version": [(_ALONE, "node")],
    r"\.python-version": [(_ALONE, "python")],
    r"\.ruby-version": [(_ALONE, "ruby")],
    r"\.tool-versions": [(rf"^(?P<name>[\w-]+) +{_VERSION}", "")],
    r"package\.json|composer\.json": [
        (rf"""(?<!\w)"(?P<name>(?!version")[\w@/.-]+)":\s*"{_VERSION}[^"|]*\"""", ""),
        (rf'"packageManager":\s*"(?P<name>\w+)@{_VERSION}', ""),
    ],
    r"pyproject\.toml": [
        (rf"^requires-python{_TOML_VALUE}", "python"),
        (rf"""["']{_REQUIREMENT}""", ""),
        (rf"^(?P<name>(?![\w-]*version|requires-)[\w-]+){_TOML_VALUE}", ""),
    ],
    r"requirements[\w-]*\.txt": [(rf"^{_REQUIREMENT}", "")],
    r"\.?mise\.toml|Cargo\.toml|libs\.versions\.toml": [
        (rf"^(?P<name>(?![\w-]*version|edition|resolver)[\w-]+){_TOML_VALUE}", "")
    ],
    r"rust-toolchain(?:\.toml)?": [(_ALONE, "rust"), (rf"^channel{_TOML_VALUE}", "rust")],
    r"go\.mod": [
        (rf"^go {_VERSION}", "go"),
        (rf"^(?:require)?\s+\S*?/(?P<name>[\w.-]+)(?:/v\d+)? {_VERSION}(?!.*indirect)", ""),
    ],
    r"Gemfile\.lock": [(rf"^ {{4}}(?P<name>[\w-]+) \({_VERSION}[^)]*\)$", "")],
    r"ProjectVersion\.txt": [(rf"^m_EditorVersion: {_VERSION}", "unity")],
    r".*\.csproj|Directory\.Packages\.props": [
        (rf'Include="(?P<name>[\w.-]+)"\s+Version="{_VERSION}"', "")
    ],
}
_ANY_FILE = re.compile("|".join(f"(?:{name})" for name in _FORMS))
_OTHER_NAMES = {"nodejs": "node", "golang": "go", "tailwind": "tailwindcss"}
_NOT_OURS = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|fixtures?|testdata|examples?)/")


class Pin(NamedTuple):
    """One line that gives a version. `sign` is what makes it a range, such as `^` or `>=`."""

    sign: str
    version: str
    path: str
    line: int

    @property
    def is_exact(self) -> bool:
        return self.sign in ("", "=", "==")

    def allows(self, version: str) -> bool:
        """Whether a version may be this one. `24` and `24.1.0` agree, as far as both go."""
        mine, theirs = _numbers(self.version), _numbers(version)
        length = min(len(mine), len(theirs))
        if mine[:length] == theirs[:length] or self.sign.startswith("<"):
            return True
        if self.is_exact or theirs < mine:
            return False
        if self.sign.startswith(">"):
            return True
        fixed = 1 if self.sign == "^" and mine[0] else 2
        if self.sign == "~=":  # Python's: only the last part that it gives may rise.
            fixed = max(len(mine) - 1, 1)
        return mine[:fixed] == theirs[:fixed]


def tool_key(name: str) -> str:
    """What the spellings of a tool's name share: `Node.js`, `nodejs` and `node`."""
    key = name.lower().replace("_", "-").removesuffix(".js")
    return _OTHER_NAMES.get(key, key)


def read_pins(tree: WorkTree) -> dict[str, list[Pin]]:
    """Find the pins of each name, by its `tool_key`."""
    pins: dict[str, list[Pin]] = {}
    for path in tree.files:
        is_manifest = _ANY_FILE.fullmatch(path.rpartition("/")[2])
        if is_manifest and not (_NOT_OURS.search(path) or tree.is_in_store(path)):
            text = (tree.read(path) or b"").decode("utf-8-sig", "replace")
            for name, pin in _pins_in(path, text):
                pins.setdefault(tool_key(name), []).append(pin)
    return pins


def _pins_in(path: str, text: str) -> Iterator[tuple[str, Pin]]:
    file_name = path.rpartition("/")[2]
    forms = next(forms for name, forms in _FORMS.items() if re.fullmatch(name, file_name))
    for number, line in enumerate(text.splitlines(), 1):
        for form, name in forms:
            for found in re.finditer(form, line[:2000]):
                # Cargo reads a bare version as a range.
                sign = found["sign"] or ("^" if file_name == "Cargo.toml" else "")
                yield name or found["name"], Pin(sign, found["version"], path, number)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
