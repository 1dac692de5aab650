"""Fingerprints: recognising a purged name without keeping it.

They are keyed, for with a salt beside the tombstone anyone could test names against it.
"""

import hashlib
import hmac
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from memtend.core.text.names import CJK, words

_LONGEST = 1000
_SHAPE_BYTES = 16  # A shape is padded to a multiple of this, so that its length says little.


class Fingerprint(NamedTuple):
    """The `seal` tells the key's holder the name's length, so that few places need hashing.

    To any other key it gives an absurd length, which is how a foreign tombstone is known.
    The `shape` tells the key's holder how to match the name. Version 1 has none.
    """

    digest: str
    seal: str
    shape: str = ""

    @classmethod
    def of(cls, key: bytes, name: str, shape: str = "") -> "Fingerprint":
        normal = "".join(words(name))
        digest = _keyed(key, normal)
        padded = shape.encode(errors="replace")
        padded += bytes(-len(padded) % _SHAPE_BYTES)
        seal = f"{len(normal) ^ _pad(key, digest):08x}"
        return cls(digest, seal, _mask(key, digest, padded).hex())

    def read_shape(self, key: bytes) -> str:
        padded = _mask(key, self.digest, bytes.fromhex(self.shape))
        return padded.rstrip(b"\0").decode(errors="replace")

    def length(self, key: bytes) -> int | None:
        length = int(self.seal or "0", 16) ^ _pad(key, self.digest)
        return length if self.seal and 0 < length <= _LONGEST else None


def occurrences(
    key: bytes, prints: Iterable[Fingerprint], text: str
) -> Iterator[tuple[Fingerprint, str]]:
    """Each run of whole words that has one of these fingerprints, with the run as normalised."""
    by_length: dict[int, dict[str, list[Fingerprint]]] = {}
    for one in prints:
        if length := one.length(key):
            by_length.setdefault(length, {}).setdefault(one.digest, []).append(one)
    pieces = words(text) if by_length else []
    if not text.isascii():  # Where a script has no spaces, a name may start anywhere.
        pieces = [piece for word in pieces for piece in re.split(f"([{CJK}])", word) if piece]
    joined, edges = "".join(pieces), {0, *accumulate(map(len, pieces))}
    for length, known in by_length.items():
        runs = [joined[start : start + length] for start in edges if start + length in edges]
        hits = {run: known.get(_keyed(key, run), []) for run in set(runs)}
        yield from ((one, run) for run in runs for one in hits[run])


def _keyed(key: bytes, text: str) -> str:
    return hmac.digest(key, text.encode(errors="replace"), "sha256")[:8].hex()


def _pad(key: bytes, digest: str) -> int:
    return int(_keyed(key, f"seal {digest}")[:8], 16)


def _mask(key: bytes, digest: str, data: bytes) -> bytes:
    """Hide bytes from all but the key's holder, or show them again."""
    stream = hashlib.shake_256(hmac.digest(key, f"shape {digest}".encode(), "sha256"))
    return bytes(a ^ b for a, b in zip(data, stream.digest(len(data)), strict=True))
