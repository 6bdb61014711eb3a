"""Trains the reader."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from memstream.models.topics import TOPICS
from memstream.providers.embedders.adapter import Adapter
from memstream.reading.labels import LABELS, TYPE_OF_LABEL
from memstream.reading.local.inputs import Slice, slices_of
from memstream.reading.local.outputs import ASPECTS, COLUMNS, ORDINARY_IMPORTANCE, ROLES, TALK, TYPES, VALUES, WIDTH
from training.corpus import Corpus
from training.encoder import AdaptedEncoder, Base
from training.fitting import Round, fit
from training.markup import Stretch
from training.variations import Scene, Variations

SCHEDULE = (
    Round(4, 1e-3), Round(3, 7e-4, 0.45), Round(3, 5e-4, 0.28), Round(3, 4e-4, 0.25, held_back=0.5),
    Round(3, 3e-4, 0.22, held_back=0.6), Round(2, 4e-4, 0.13, held_back=0.6),
)  # fmt: skip
_LAYERS = 12
_SLICES_OF_A_TURN = 2
_UNLABELLED = -100
_TRAILING = " .,!。、！，"
_TYPE_OF_TALK = {"passing": "episodic", "world": "semantic"}
_WEIGHTS = {
    "role": 2, "opens": 2, "closes": 2, "value": 2, "label": 0.3, "topics": 0.4, "aspect": 0.2, "importance": 0.1,
    "needs_question": 0.5, "type": 0.15, "small_talk": 0.3, "make_believe": 2, "talk": 0.15,
}  # fmt: skip


@dataclass
class Example:
    input: Slice
    by_token: dict[str, list[int]]
    pooled: list[tuple[range, dict[str, object]]] = field(default_factory=list)
    """Stretches of tokens, each with the answers that their mean output should give."""


def train(base: Base, epochs: Sequence[Corpus], rate: float, start: Adapter | None, path: Path) -> None:
    chance = random.Random(0)
    drawn = [
        [one for scene in Variations(corpus, chance).epoch() for one in _examples(scene, base, chance)]
        for corpus in epochs
    ]
    torch.manual_seed(0)
    encoder = AdaptedEncoder(base, _LAYERS, WIDTH)
    encoder.trained["head.bias"].data[COLUMNS["topics"]] = -3.5  # most topics are absent
    if start:
        encoder.resume(start)
    fit(base, encoder, drawn, _loss, rate, path)


def _examples(scene: Scene, base: Base, chance: random.Random) -> Iterator[Example]:
    before = (scene.before.role, scene.before.text) if scene.before else None
    first, *rest = slices_of(scene.line.text, before, scene.make_believe, base.tokeniser) or [None]
    if first:
        for piece in (first, *chance.sample(rest, min(len(rest), _SLICES_OF_A_TURN - 1))):
            yield _labelled(piece, scene)


def _labelled(piece: Slice, scene: Scene) -> Example:
    line, own = scene.line, range(piece.turn_rows.start, piece.turn_rows.stop)
    tags = {name: [_UNLABELLED] * len(piece.ids) for name in ("role", "opens", "closes", "value")}
    example = Example(piece, tags)

    def within(start: int, end: int) -> range:
        # A token that is only the space before a word is empty, and belongs to that word.
        inside = [
            at
            for at, one in zip(own, piece.tokens, strict=True)
            if start < max(one.end, one.start + 1) and one.start < end
        ]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def tag(name: str, places: Sequence[int], answer: int) -> None:
        for at in places:
            tags[name][at] = answer

    tag("role", own, ROLES.index("unreal" if line.playing else "other"))
    turn: dict[str, object] = {"small_talk": line.small_talk, "make_believe": line.playing}
    if line.talk:
        turn["talk"] = TALK.index(line.talk if line.talk in TALK else "other")
    if line.talk in _TYPE_OF_TALK:
        turn["type"] = TYPES.index(_TYPE_OF_TALK[line.talk])
    for stretch in sorted(line.stretches, key=lambda one: one.importance or 0):
        is_claim = stretch.label not in (*ROLES, "about")
        words = line.text[stretch.start : stretch.end]
        if not (places := within(stretch.start, stretch.start + len(words.rstrip(_TRAILING) if is_claim else words))):
            continue
        if stretch.label != "about":
            tag("role", places, ROLES.index("claim" if is_claim else stretch.label))
        if not is_claim:
            if stretch.topics is not None:
                example.pooled.append((places, {"topics": [topic in stretch.topics for topic in TOPICS]}))
            continue
        if not scene.loose:
            tag("opens", places, 0)
            tag("closes", places, 0)
        tag("opens", places[:1], 1)
        tag("closes", places[-1:], 1)
        if stretch.values is not None:
            tag("value", places, 0)
            for name, span in stretch.values.items():
                tag("value", within(*span), VALUES.index(name))
        example.pooled.append((places, _meaning(stretch)))
        turn["small_talk"] = False
        if stretch.label in LABELS:
            turn["type"] = TYPES.index(TYPE_OF_LABEL[stretch.label])
    example.pooled.append((own, turn))
    return example


def _meaning(claim: Stretch) -> dict[str, object]:
    meaning: dict[str, object] = {"needs_question": claim.answers}
    if claim.label in LABELS:
        meaning["label"] = LABELS.index(claim.label)
    if claim.topics is not None:
        meaning["topics"] = [topic in claim.topics for topic in TOPICS]
    if claim.importance is not None:
        aspect = "plan" if claim.plan or claim.label == "goal" else "event" if claim.label == "event" else "state"
        meaning |= {"importance": claim.importance - ORDINARY_IMPORTANCE, "aspect": ASPECTS.index(aspect)}
    return meaning


def _loss(outputs: Tensor, batch: Sequence[Example]) -> Tensor:
    loss = outputs.new_zeros(())
    longest = outputs.shape[1]
    for name in batch[0].by_token:
        answers = torch.tensor([one.by_token[name] + [_UNLABELLED] * (longest - len(one.input.ids)) for one in batch])
        known = answers != _UNLABELLED
        # A turn counts by the root of its length, or long pastes would drown short facts.
        shares = (known / known.sum(1, keepdim=True).clamp(min=1).sqrt())[known]
        errors = _errors(name, outputs[..., COLUMNS[name]][known], answers[known])
        loss = loss + _WEIGHTS[name] * (errors * shares).sum() / 3

    stretches = [(row, places, answers) for row, one in enumerate(batch) for places, answers in one.pooled]
    pooling = torch.zeros(len(stretches), len(batch), longest)
    for number, (row, places, _) in enumerate(stretches):
        pooling[number, row, places.start : places.stop] = 1 / len(places)
    means = pooling.flatten(1) @ outputs.flatten(0, 1)
    for name in _WEIGHTS:
        if given := {number: one[name] for number, (*_, one) in enumerate(stretches) if one.get(name) is not None}:
            errors = _errors(name, means[list(given)][:, COLUMNS[name]], torch.tensor(list(given.values())))
            loss = loss + _WEIGHTS[name] * errors.sum()
    return loss / len(batch)


def _errors(name: str, scores: Tensor, answers: Tensor) -> Tensor:
    if name == "importance":
        return functional.smooth_l1_loss(scores[:, 0], answers.float(), reduction="none")
    if name == "topics" or scores.shape[1] == 1:
        wanted = answers.float().reshape(scores.shape)
        return functional.binary_cross_entropy_with_logits(scores, wanted, reduction="none").sum(1)
    return functional.cross_entropy(scores, answers, reduction="none")
