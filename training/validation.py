"""Scores trained weights on the data that training left aside: `python -m training.validation LONGMEMEVAL`."""

import argparse
import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.quality import Mark, shown
from benchmarks.remembering import LocalModels
from memstream.memory.spans import overlap
from memstream.models.turns import RecordedTurn
from memstream.reading.local.adapters import WEIGHTS
from memstream.reading.replay import windows_of
from training.corpus import Corpus
from training.judge import pairs
from training.markup import Person
from training.variations import claims_of

_NOW = datetime(2026, 1, 15, tzinfo=UTC)


def reader_marks(people: Sequence[Person], models: LocalModels) -> Iterator[Mark]:
    for lines in (lines for person in people for lines in person.conversations):
        turns = [
            RecordedTurn(id=str(n), role=one.role, content=one.text, occurred_at=_NOW) for n, one in enumerate(lines)
        ]
        said = [line for line in lines if line.role == "user"]
        for line, read in zip(said, models.reader.read_now(list(windows_of(turns))), strict=True):
            detail = f"{line.text[:300]!r}: {[claim.text for claim in read.claims]}"
            if not (labelled := claims_of(line)):
                yield Mark("skipped", not read.claims, detail)
            for wanted in labelled:
                span, length = (wanted.start, wanted.end), wanted.end - wanted.start
                found = [claim for claim in read.claims if 2 * overlap(claim.spans[0], span) >= length]
                yield Mark("found", bool(found), detail)
                for claim in found[:1]:
                    yield Mark("bounds", abs(len(claim.quote) - length) <= 0.2 * length, detail)
                    if wanted.topics:
                        yield Mark(
                            "topic", not set(claim.topics).isdisjoint(wanted.topics), f"{claim.text}: {claim.topics}"
                        )


def judge_marks(corpus: Corpus, models: LocalModels) -> Iterator[Mark]:
    drawn = list(pairs(corpus, random.Random(0)))
    for pair, odds in zip(drawn, models.judge.odds([pair[:2] for pair in drawn]), strict=True):
        # The network's likeliest answer, before the judge's bars.
        pooled = {"same": odds["same"] + odds["refines"], "replaces": odds["replaces"], "distinct": odds["distinct"]}
        given = max(pooled, key=pooled.__getitem__)
        wanted = "same" if pair.verdict == "refines" else pair.verdict
        yield Mark(wanted, given == wanted, f"{pair.earlier} | {pair.later}: {given}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("longmemeval", type=Path)
    parser.add_argument("--failures", action="store_true")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    corpus, models = Corpus.read(arguments.longmemeval).validation(), LocalModels(arguments.weights)
    scored = {
        "chats": reader_marks(corpus.people, models),
        "task prompts": reader_marks(corpus.prompts, models),
        "pairs": judge_marks(corpus, models),
    }
    for name, marks in ((name, list(marks)) for name, marks in scored.items()):
        for mark in marks:
            if arguments.failures and not mark.holds:
                print(f"  {mark.measure}: {mark.detail}")
        print(f"{name}: {shown(marks)}", flush=True)


if __name__ == "__main__":
    main()
