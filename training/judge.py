"""Trains the judge."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from memstream.language.sentences import last_question
from memstream.providers.embedders.adapter import Adapter
from memstream.reading.local.inputs import Input, pair_of
from memstream.reading.local.outputs import VERDICTS
from training.corpus import Corpus, Pair
from training.encoder import AdaptedEncoder, Base
from training.fitting import Round, fit
from training.markup import Person, Thread
from training.variations import claims_of, scenes_of

SCHEDULE = (
    Round(3, 8e-4),
    Round(3, 6e-4, 0.45),
    Round(3, 4e-4, 0.13),
    Round(3, 3e-4, 0.08),
    Round(3, 3e-4, 0.07, held_back=0.3),
)
LAYERS = 12


@dataclass(frozen=True)
class Example:
    input: Input
    verdict: int


def train(base: Base, epochs: Sequence[Corpus], rate: float, start: Adapter | None, path: Path) -> None:
    chance = random.Random(0)
    drawn = [
        [
            Example(pair_of(retyped(earlier, chance), retyped(later, chance), base.tokeniser), VERDICTS.index(verdict))
            for earlier, later, verdict in pairs(corpus, chance)
        ]
        for corpus in epochs
    ]
    torch.manual_seed(0)
    encoder = AdaptedEncoder(base, LAYERS, len(VERDICTS))
    if start:
        encoder.resume(start)
    fit(base, encoder, drawn, loss, rate, path)


def pairs(corpus: Corpus, chance: random.Random) -> Iterator[Pair]:
    """Every line once, each time against another wording of its fact."""
    by_language = defaultdict(list)
    for thread in corpus.threads:
        by_language[thread.language].append(thread)
    for thread in corpus.threads:
        yield from _of_thread(thread, chance)
        yield from _unrelated(thread, by_language[thread.language], chance)
    for person in corpus.people:
        if not person.is_two:
            yield from _of_person(person, chance)
    yield from corpus.pairs


def _of_thread(thread: Thread, chance: random.Random) -> Iterator[Pair]:
    lines = thread.lines
    wordings = lines["F"] + lines["S"]
    facts = lines["F"] + wordings + lines["R"]
    repeats = list(permutations(wordings, 2))
    yield from (Pair(*pair, "same") for pair in chance.sample(repeats, min(len(repeats), len(lines["S"]))))
    for fuller in lines["R"]:
        barer = chance.choice(wordings)
        yield Pair(barer, fuller, "refines") if chance.random() < 0.6 else Pair(fuller, barer, "same")
    yield from (Pair(chance.choice(facts), change, "replaces") for change in lines["C"])
    for other in lines["D"]:
        fact = chance.choice(lines["F"] + wordings)  # not an R, whose added detail a look-alike may well change
        yield Pair(fact, other, "distinct") if chance.random() < 0.85 else Pair(other, fact, "distinct")


def _unrelated(thread: Thread, others: Sequence[Thread], chance: random.Random) -> Iterator[Pair]:
    """Without these, whatever sounds like a change would end whatever came before it."""
    for marks in ("C", "C", "FSR") if chance.random() < 0.5 else ("C", "FSR"):
        later = [text for mark in marks for text in thread.lines[mark]]
        unrelated = [one for one in chance.choices(others, k=8) if set(one.topics).isdisjoint(thread.topics)]
        if later and unrelated:
            lines = unrelated[0].lines
            yield Pair(chance.choice(lines["F"] + lines["S"] + lines["C"][:1]), chance.choice(later), "distinct")


def _of_person(person: Person, chance: random.Random) -> Iterator[Pair]:
    said = []
    for scene in scenes_of(person):
        for claim in claims_of(scene.line):
            words = scene.line.text[claim.start : claim.end]
            said.append(
                (f"{last_question(scene.before.text)} {words}" if claim.answers and scene.before else words, claim)
            )

    # Claims that a chain of links joins may well bear on each other, so only a direct link labels them.
    named = {claim.name: place for place, (_, claim) in enumerate(said) if claim.name}
    chains = {place: {place} for place in range(len(said))}
    for place, (words, claim) in enumerate(said):
        for name, verdict in claim.links.items():
            if named[name] < place:
                yield Pair(said[named[name]][0], words, verdict)
            chains |= dict.fromkeys(joined := chains[place] | chains[named[name]], joined)

    unlinked = defaultdict(list)
    for first, second in combinations(range(len(said)), 2):
        if second not in chains[first]:
            near = not set(said[first][1].topics or ()).isdisjoint(said[second][1].topics or ())
            unlinked[near].append(Pair(said[first][0], said[second][0], "distinct"))
    for near, share in ((True, 0.7), (False, 0.4)):
        yield from chance.sample(unlinked[near], min(len(unlinked[near]), round(share * len(said))))


def retyped(text: str, chance: random.Random) -> str:
    lot = chance.random()
    if lot < 0.15:
        return text.lower().removesuffix(".")
    return f"{text[0].upper()}{text[1:]}{'.' * text[-1].isalnum()}" if lot < 0.35 else text


def loss(outputs: Tensor, batch: Sequence[Example]) -> Tensor:
    lengths = torch.tensor([[len(one.input.ids)] for one in batch])
    means = (outputs * (torch.arange(outputs.shape[1]) < lengths)[..., None]).sum(1) / lengths
    return functional.cross_entropy(means, torch.tensor([one.verdict for one in batch]), label_smoothing=0.03)
