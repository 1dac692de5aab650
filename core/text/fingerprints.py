"""Fingerprints: recognising a purged name without keeping it.

They are keyed, for with a salt beside the tombstone anyone could test names against it.
"""

import hmac
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from memtend.core.text.names import CJK, words

_LONGEST = 1000


class Fingerprint(NamedTuple):
    """The `seal` tells the key's holder the name's length, so that few places need hashing.

    To any other key it gives an absurd length, which is how a foreign tombstone is known.
    """

    digest: str
    seal: str

    @classmethod
    def of(cls, key: bytes, name: str) -> "Fingerprint":
        normal = "".join(words(name))
        digest = _keyed(key, normal)
        return cls(digest, f"{len(normal) ^ _pad(key, digest):08x}")

    def length(self, key: bytes) -> int | None:
        length = int(self.seal or "0", 16) ^ _pad(key, self.digest)
        return length if self.seal and 0 < length <= _LONGEST else None


def occurrences(
    key: bytes, prints: Iterable[Fingerprint], text: str
) -> Iterator[tuple[Fingerprint, str]]:
    """Each run of whole words that has one of these fingerprints, with the run as normalised."""
    by_length: dict[int, dict[str, Fingerprint]] = {}
    for one in prints:
        if length := one.length(key):
            by_length.setdefault(length, {})[one.digest] = one
    pieces = words(text) if by_length else []
    if not text.isascii():  # Where a script has no spaces, a name may start anywhere.
        pieces = [piece for word in pieces for piece in re.split(f"([{CJK}])", word) if piece]
    joined, edges = "".join(pieces), {0, *accumulate(map(len, pieces))}
    for length, known in by_length.items():
        runs = [joined[start : start + length] for start in edges if start + length in edges]
        hits = {run: found for run in set(runs) if (found := known.get(_keyed(key, run)))}
        yield from ((hits[run], run) for run in runs if run in hits)


def _keyed(key: bytes, text: str) -> str:
    return hmac.digest(key, text.encode(errors="replace"), "sha256")[:8].hex()


def _pad(key: bytes, digest: str) -> int:
    return int(_keyed(key, f"seal {digest}")[:8], 16)
