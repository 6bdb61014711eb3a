"""Scores pairs of turns: `python -m tests.pairs [--direct] [--failures] tests/cases/pairs_held_out.tsv`."""

import argparse
import csv
from collections import Counter
from pathlib import Path

from tests.remembering import remember, sources

KINDS = ("same", "both", "update")


def read_pairs(path):
    with path.open(encoding="utf-8") as lines:
        return [(row["kind"], row["first"], row["second"]) for row in csv.DictReader(lines, dialect="excel-tab")]


def outcome(first, second, *, direct=False):
    """What became of two turns said a day apart: one of KINDS, or "lost" if either gave no memory."""
    memories = remember(first, second, direct=direct)
    if {turn for memory in memories for turn in sources(memory)} != {0, 1}:
        return "lost"
    active = [sources(memory) for memory in memories if memory.status == "active"]
    if active == [{0, 1}]:
        return "same"
    if all(turns == {1} for turns in active):
        return "update"
    return "both" if {0} in active and {1} in active else "mixed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--direct", action="store_true", help="keep every turn whole, bypassing the classifier")
    parser.add_argument("--failures", action="store_true")
    options = parser.parse_args()
    for path in options.paths:
        asked, right, lost = Counter(), Counter(), 0
        for kind, first, second in read_pairs(path):
            got = outcome(first, second, direct=options.direct)
            lost += got == "lost"
            for group in (kind, "English" if first.isascii() else "Korean"):
                asked[group] += 1
                right[group] += got == kind
            if options.failures and got != kind:
                print(f"{kind}, got {got}: {first} | {second}")
        scores = "; ".join(f"{group} {right[group]}/{asked[group]}" for group in (*KINDS, "English", "Korean"))
        print(f"{path.name}: {scores}; {lost} with a turn that gave no memory")


if __name__ == "__main__":
    main()
