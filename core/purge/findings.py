"""The purges that a check offers: of a secret, and of a subject that has come back."""

import re
from contextlib import suppress

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError, NotFound
from memtend.core.guard import Guard, removed_secrets
from memtend.core.plan import Plan
from memtend.core.purge import plan as purge_plan
from memtend.core.purge.subject import Subject, Verbatim
from memtend.core.purge.survey import survey
from memtend.core.text.document import Document
from memtend.core.text.names import counted, words
from memtend.core.view import View


def purge_again(view: View, doc: Document, letters: str) -> Plan:
    """Purge by the name that the tombstone gives, or by the words that have its letters."""
    blocked = Guard(view).find_purged(f"{doc.text}\n{doc.path}")
    name = next((one.name for one in blocked if one.letters == letters), None)
    found = survey(view, Subject(name) if name else _subject_as_written(doc, letters))
    if not any(mention.certain and mention.path == doc.path for mention in found.mentions):
        message = "That is only a possible match, which an older tombstone blocks as well."
        raise MemtendError(message, "Lift the tombstone and purge again, to get today's rules.")
    return purge_plan.purge(view, found, view.key())


def erase_secret(view: View, *secrets: str) -> Plan:
    found = survey(view, Verbatim(*secrets), redact=True)
    plan = purge_plan.purge(view, found)  # A secret gets no record.
    others = sorted({mention.path for mention in found.mentions if not mention.certain})
    left = [f"{path} holds it too, but is not memory, and is not changed." for path in others]
    advice = "If it is real, change it too: git history, backups and transcripts may hold it."
    summary = plan.summary.replace("Purge a subject", "Erase a secret")
    places = f"{counted(found.total(), 'place')} in the files, and from " if found.total() else ""
    loss = f"The secret is erased from {places}memtend's own history."
    return plan._replace(summary=summary, warnings=(*plan.warnings, *left, advice), loss=loss)


def erase_removed_secrets(broker: Broker) -> Plan:
    """Erase each secret that an operation took out, and that no undo has put back."""
    view, secrets = broker.view, []
    for operation in broker.log():
        with suppress(MemtendError):  # What is damaged, a purge drops.
            secrets += removed_secrets(broker.changes_of(operation))
    gone = [value for value in dict.fromkeys(secrets) if not view.holding(value)]
    if not gone:
        raise NotFound("memtend's history holds no secret that has left the files.")
    return erase_secret(view, *gone)


def _subject_as_written(doc: Document, run: str) -> Subject:
    """Find the subject as the file spells it, given its letters without spaces."""
    spaced = " ".join(words(f"{doc.text}\n{doc.path}"))
    written = re.findall(" ?".join(map(re.escape, run)), spaced)
    return Subject(max(written, key=len, default=run))
