"""Reads the labelled chats and threads. `data/README.md` describes both formats."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memstream.models.topics import TOPICS
from memstream.reading.labels import LABELS

VOICES = ("quoted", "unreal")
VALUES = ("name", "home", "who", "at")
LINKS = {"=": "same", "+": "refines", ">": "replaces"}

_LABELLED = re.compile(
    r"\[\[(.+?)\|((?:quoted|unreal|forget|about|" + "|".join(LABELS) + r")\b[^\[\]]*)\]\]", re.DOTALL
)
_SPEAKER = re.compile(r"(A|U|U-|U\*): ?(.*)")


class MarkupError(Exception):
    pass


@dataclass
class Stretch:
    """Labelled words of a turn. What is None was not labelled."""

    start: int
    end: int
    label: str
    """A kind, a voice, `forget` or `about`."""
    topics: tuple[str, ...] | None = None
    importance: int | None = None
    answers: bool = False
    plan: bool = False
    values: dict[str, tuple[int, int]] | None = None
    name: str | None = None
    links: dict[str, str] = field(default_factory=dict)
    """The verdict on each earlier claim that it names."""


@dataclass
class Line:
    role: str
    text: str
    stretches: list[Stretch] = field(default_factory=list)
    small_talk: bool | None = False
    playing: bool = False
    talk: str | None = None
    """What a turn with no claim is, where that is known: `request`, `passing`, `world`, `chat` and so on."""


@dataclass
class Person:
    language: str
    conversations: list[list[Line]]
    is_two: bool = False
    """Two people, who speak by turns."""


@dataclass
class Thread:
    language: str
    kind: str
    topics: tuple[str, ...]
    lines: dict[str, list[str]]


def read_people(path: Path) -> list[Person]:
    people = []
    for header, rows in _blocks(path):
        language, *flags = header.split()
        person, names = Person(language, [[]], is_two="two" in flags), set[str]()
        for number, row in rows:
            if row == "---":
                person.conversations.append([])
                continue
            try:
                person.conversations[-1].append(line := read_line(row))
                names.update(one.name for one in line.stretches if one.name)
                if unknown := {name for one in line.stretches for name in one.links} - names:
                    raise MarkupError(f"no earlier claim is named {min(unknown)}")
            except MarkupError as error:
                raise MarkupError(f"{path}:{number}: {error}") from None
        people.append(person)
    return people


def read_threads(path: Path) -> list[Thread]:
    threads = []
    for header, rows in _blocks(path):
        try:
            if len(fields := header.split()) != 3 or fields[1] not in LABELS:
                raise MarkupError("a header is a language, a kind and topics")
            thread = Thread(fields[0], fields[1], _topics(fields[2]), {mark: [] for mark in "FSRCD"})
            for _, row in rows:
                if row[0] not in thread.lines or row[1:2] != " ":
                    raise MarkupError(f"a line starts with F, S, R, C or D: {row}")
                thread.lines[row[0]].append(row[2:].strip())
            if len(thread.lines["F"]) != 1:
                raise MarkupError("a thread has one F")
        except MarkupError as error:
            raise MarkupError(f"{path}:{rows[0][0] - 1}: {error}") from None
        threads.append(thread)
    return threads


def read_line(row: str) -> Line:
    if not (found := _SPEAKER.fullmatch(row)):
        raise MarkupError("a line starts with A:, U:, U-: or U*:")
    mark, marked = found[1], found[2].replace("\\n", "\n")
    line = Line("assistant" if mark == "A" else "user", "", small_talk=mark == "U-", playing=mark == "U*")
    position = 0
    for labelled in _LABELLED.finditer(marked):
        line.text += marked[position : labelled.start()]
        line.stretches.append(read_stretch(labelled[1], len(line.text), labelled[2]))
        line.text += labelled[1]
        position = labelled.end()
    line.text += marked[position:]
    if "[[" in line.text:
        raise MarkupError("a label is unknown, nested or not closed")
    return line


def read_stretch(words: str, start: int, labels: str) -> Stretch:
    head, *values = labels.split("|")
    label, *rest = head.split()
    stretch = Stretch(start, start + len(words), label)
    if label in VOICES:
        return stretch
    if label in ("forget", "about"):
        stretch.topics = _topics(rest[0]) if rest else None
        stretch.links = {name: label for flag in rest[1:] for name in flag.removeprefix(">").split(",")}
        return stretch
    if label not in LABELS or len(rest) < 2 or not rest[1].isdigit():
        raise MarkupError(f"a claim needs a kind, topics and an importance: {head}")
    stretch.topics, stretch.importance, stretch.values = _topics(rest[0]), int(rest[1]), {}
    for flag in rest[2:]:
        if flag == "?":
            stretch.answers = True
        elif flag == "plan":
            stretch.plan = True
        elif flag[0] == "#":
            stretch.name = flag[1:]
        elif flag[0] in LINKS:
            stretch.links |= dict.fromkeys(flag[1:].split(","), LINKS[flag[0]])
        else:
            raise MarkupError(f"unknown flag {flag}")
    for name, _, value in (one.partition("=") for one in values):
        if name not in VALUES or not value or value not in words:
            raise MarkupError(f"{name}={value} is not a known value that stands in the claim's words")
        stretch.values[name] = (start + words.index(value), start + words.index(value) + len(value))
    return stretch


def _topics(listed: str) -> tuple[str, ...]:
    topics = () if listed == "-" else tuple(listed.split(","))
    if unknown := set(topics) - TOPICS.keys():
        raise MarkupError(f"unknown topic {min(unknown)}")
    return topics


def _blocks(path: Path) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each `===` header, with the numbered lines under it."""
    header, rows = "", []
    for number, row in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if row.startswith("==="):
            if rows:
                yield header, rows
            header, rows = row[3:].strip(), []
        elif row.strip():
            rows.append((number, row.rstrip()))
    if rows:
        yield header, rows


def _count(path: Path) -> Counter[str]:
    if path.parent.name == "threads":
        return Counter(f"{thread.language} threads" for thread in read_threads(path))
    lines = [line for person in read_people(path) for chat in person.conversations for line in chat]
    return Counter(f"{line.role} turns" for line in lines) + Counter(s.label for one in lines for s in one.stretches)


if __name__ == "__main__":
    try:
        for name in sys.argv[1:]:
            print(name, dict(_count(Path(name))))
    except MarkupError as problem:
        sys.exit(str(problem))
