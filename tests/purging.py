"""What the tests of forgetting share."""

from ruamel.yaml import YAML
from whoosh.index import open_dir

from memtend.core.checks.health import health_findings
from memtend.core.purge import receipt
from memtend.core.purge.choices import choose_places
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage.fingerprint_key import make_key
from support import text


def forget(broker, name, *aliases, keep=(), also=(), **options):
    found = choose_places(survey(broker.view, Subject(name, aliases), **options), keep, also)
    broker.apply(purge(broker.view, found, make_key(broker.dirs)))
    return receipt.receipt(broker, found, broker.view)


def traces(folders, *words):
    found = []
    for path in (path for folder in folders for path in folder.rglob("*")):
        data = path.name.encode() + (path.read_bytes() if path.is_file() else b"")
        if path.suffix == ".toc":  # Whoosh compresses its terms.
            with open_dir(str(path.parent)).reader() as reader:
                data += b" ".join(term for _, term in reader.all_terms())
        data = data.replace(b"\0", b"").lower()
        found += [(str(path), word) for word in words if word.encode() in data]
    return found


def listed(broker, path):
    return YAML(typ="safe").load(text(broker, path))


def errors(broker):
    return {(f.rule, f.path) for f in health_findings(broker.view) if f.severity == "error"}
