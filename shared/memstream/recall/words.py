"""Matching by words: BM25 over postings that grow in place."""

import math
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from memstream.recall.table import Floats, Mask, Rows, Table

_K1 = 0.9
_B = 0.3
_MOST_TERMS = 24
_BYTES_A_TERM = 190
_BYTES_A_POSTING = 9


@dataclass(frozen=True, slots=True)
class Hits:
    """An entry for each term of the query in each document that holds it."""

    term: Rows
    document: Rows
    share: Floats
    """Of the most that BM25 could give for this query, so a document's shares add up to less than 1."""
    is_firm: Mask
    """Whether the term has full weight, and is not a mere hint."""
    terms: int


class Words:
    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = {}  # document, count, document, count, …
        self._documents = Table(length=np.float32)
        self._count = self._total_length = self._entries = 0

    @property
    def nbytes(self) -> int:
        return len(self._postings) * _BYTES_A_TERM + self._entries * _BYTES_A_POSTING + self._documents.nbytes

    def add(self, document: int, found: Sequence[str]) -> None:
        counts: dict[str, int] = {}
        for term in found:
            counts[term] = counts.get(term, 0) + 1
        for term, count in counts.items():
            if (postings := self._postings.get(term)) is None:
                postings = self._postings[term] = array("i")
            postings.append(document)
            postings.append(count)
        self._documents.grow(max(0, document + 1 - len(self._documents)))
        self._documents.put(document, length=len(found))
        self._count += 1
        self._total_length += len(found)
        self._entries += len(counts)

    def remove(self, document: int, found: Sequence[str]) -> None:
        for term in set(found):
            postings = self._postings[term]
            place = 2 * postings[::2].index(document)
            del postings[place : place + 2]
            self._entries -= 1
        self._count -= 1
        self._total_length -= len(found)

    def match(self, query: Mapping[str, float], visible: Mask) -> Hits:
        """`query` gives each term's weight. Of a long one, only the most telling terms count."""
        worth = {term: weight * self._rarity(len(self._postings.get(term, ())) // 2) for term, weight in query.items()}
        held = sorted(filter(self._postings.get, query), key=worth.__getitem__, reverse=True)[:_MOST_TERMS]
        postings = [self._postings[term] for term in held]
        entries = np.frombuffer(b"".join(postings), np.int32)
        term = np.repeat(np.arange(len(held)), [len(one) // 2 for one in postings])
        document, count = entries[::2].astype(np.intp), entries[1::2].astype(np.float32)
        length = self._documents["length"].take(document) * (self._count / (self._total_length or 1))
        share = np.array([worth[one] for one in held], np.float32).take(term) / (sum(worth.values()) or 1)
        share *= visible.take(document) * count / (count + _K1 * (1 - _B + _B * length))
        is_firm = np.array([query[one] == 1 for one in held], np.bool_).take(term) & (share > 0)
        return Hits(term, document, share, is_firm, len(held))

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))
