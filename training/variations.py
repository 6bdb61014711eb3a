"""One epoch of the reader's turns. Each time, a turn is typed, joined and led up to a little differently."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memstream.reading.labels import LABELS
from training.corpus import Corpus
from training.markup import Line, Person, Stretch, Thread

_JOINTS = (" ", ". ", ", ", "\n", ". ", " ")


@dataclass(frozen=True)
class Scene:
    line: Line
    before: Line | None = None
    make_believe: bool = False
    """It was going on before this turn."""
    loose: bool = False
    """Its claim may really be two, so its inner bounds teach nothing."""
    is_reply: bool = False
    """Someone else said the turn before. Where the speaker did, the data has mostly just left a reply out."""


def scenes_of(person: Person) -> Iterator[Scene]:
    for lines in person.conversations:
        playing = False
        for before, line in zip([None, *lines], lines, strict=False):
            if line.role == "user" and line.text.strip():
                is_reply = before is not None and (person.is_two or before.role == "assistant")
                yield Scene(line, before, playing, is_reply=is_reply)
                playing = line.playing


def claims_of(line: Line) -> list[Stretch]:
    return [stretch for stretch in line.stretches if stretch.label in LABELS]


class Variations:
    def __init__(self, corpus: Corpus, chance: random.Random) -> None:
        self._corpus, self._chance = corpus, chance
        self._replies: dict[str, list[Line]] = defaultdict(list)
        self._plain: dict[str, list[Line]] = defaultdict(list)
        self._facts: dict[str, list[str]] = defaultdict(list)
        for person in corpus.people:
            for scene in filter(_stands_alone, scenes_of(person)):
                line = scene.line
                if scene.before and scene.before.role == "assistant":
                    self._replies[person.language].append(scene.before)
                if len(line.stretches) == len(claims_of(line)) and len(line.text) < 160:
                    self._plain[person.language].append(line)
                self._facts[person.language] += (line.text[one.start : one.end] for one in claims_of(line))

    def epoch(self) -> Iterator[Scene]:
        chance = self._chance
        for person in self._corpus.people:
            for scene in scenes_of(person):
                yield self._varied(scene, person.language)
                if scene.line.playing != scene.make_believe:  # beginnings and endings are few, and much hangs on them
                    yield self._varied(scene, person.language)
                yield from self._in_another_voice(scene, person.language)
        for person in self._corpus.prompts:
            for scene in scenes_of(person):
                if chance.random() < 0.6:
                    yield scene if chance.random() < 0.4 else replace(scene, before=None)
        for person in self._corpus.clauses:
            if chance.random() < 0.5:
                yield self._varied(next(scenes_of(person)), person.language)
        for thread in self._corpus.threads:
            for mark in ("FS", "C"):
                if texts := [text for one in mark for text in thread.lines[one]]:
                    yield self._varied(_said(chance.choice(texts), thread, changed=mark == "C"), thread.language)

    def _varied(self, scene: Scene, language: str) -> Scene:
        chance, line = self._chance, scene.line
        if _stands_alone(scene):
            if chance.random() < 0.12 and self._plain[language] and len(line.stretches) == len(claims_of(line)):
                other = chance.choice(self._plain[language])
                line = _joined(*chance.sample([line, other], 2), chance.choice(_JOINTS))
            lot = chance.random()
            if lot < 0.2 and self._replies[language]:
                scene = replace(scene, before=chance.choice(self._replies[language]))
            elif lot < (0.4 if scene.is_reply else 0.8):
                scene = replace(scene, before=None)
        return replace(scene, line=replace(line, text=self._retyped(line.text)))

    def _in_another_voice(self, scene: Scene, language: str) -> Iterator[Scene]:
        """Someone's true facts, put where pasted or made-up words were, so that only the frame tells them apart."""
        line, facts = scene.line, self._facts[language]
        if not facts:
            return
        if scene.make_believe and line.playing and self._chance.random() < 0.5:
            yield replace(scene, line=Line("user", self._chance.choice(facts), playing=True))
        elif [one.label for one in line.stretches] == ["quoted"] and self._chance.random() < 0.6:
            [old] = line.stretches
            if len(line.text) - (old.end - old.start) > 12 and line.text[old.start].isalpha():
                words = ". ".join(self._chance.choices(facts, k=self._chance.randint(1, 2)))
                text = line.text[: old.start] + words + line.text[old.end :]
                yield replace(scene, line=Line("user", text, [Stretch(old.start, old.start + len(words), "quoted")]))

    def _retyped(self, text: str) -> str:
        """No character moves, so the labels still fit."""
        lot, typed = self._chance.random(), text
        if lot < 0.12:
            typed = text.lower()
        elif lot < 0.4:
            typed = f"{text[0].upper()}{text[1:]}".replace(" i ", " I ").replace(" i'", " I'")
        if len(typed) != len(text):
            return text
        if 0.12 <= lot < 0.4 and typed[-1].isalnum():
            return f"{typed}."
        return typed.removesuffix(".") or typed if lot < 0.12 else typed


def _stands_alone(scene: Scene) -> bool:
    return not (scene.make_believe or scene.line.playing or any(one.answers for one in scene.line.stretches))


def _said(text: str, thread: Thread, *, changed: bool) -> Scene:
    question, mark, answer = text.rpartition("? ")
    label = "unknown" if changed else thread.kind
    stretch = Stretch(0, len(answer), label, topics=thread.topics, answers=bool(mark))
    before = Line("assistant", f"{question}?") if mark else None
    return Scene(Line("user", answer, [stretch]), before, loose=True, is_reply=bool(mark))


def _joined(first: Line, second: Line, joint: str) -> Line:
    joint = joint if first.text[-1].isalnum() else joint[-1]
    shift = len(first.text) + len(joint)
    moved = [
        replace(
            one,
            start=one.start + shift,
            end=one.end + shift,
            values=one.values and {name: (start + shift, end + shift) for name, (start, end) in one.values.items()},
        )
        for one in second.stretches
    ]
    small_talk = first.small_talk and second.small_talk
    return Line("user", first.text + joint + second.text, [*first.stretches, *moved], small_talk=small_talk)
