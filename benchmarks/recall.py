"""Measures how many of the turns that answer a question are found: in the top 10, and in a context of 2,000 tokens.

    python -m benchmarks.recall locomo10.json --systems memstream static bm25 mem0

It measures retrieval, not answers. `benchmarks/histories.py` describes the files that it reads.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from rich.console import Console
from rich.table import Table

from benchmarks.histories import History, read_histories
from benchmarks.retrievers import BUDGET, RETRIEVERS, TOP, Answer
from benchmarks.vectors import default_cache

_ALL = "all"
_PIECE, _ENOUGH_LETTERS = 10, 80


def measure(histories: Sequence[History], answers: Iterable[Answer]) -> dict[str, list[tuple[float, float]]]:
    """By category, each question's share of its evidence in the top turns and in the context."""
    shares = defaultdict(list)
    asked = ((history, question) for history in histories for question in history.questions)
    for (history, question), answer in zip(asked, answers, strict=True):
        cited = question.evidence & answer.cited
        shown = {turn.id for turn in history.turns if turn.id in cited and stands_in(turn.content, answer.context)}
        size = len(question.evidence)
        for category in (_ALL, question.category):
            shares[category].append((len(question.evidence.intersection(answer.top)) / size, len(shown) / size))
    return dict(shares)


def stands_in(said: str, context: str) -> bool:
    """Citing a turn is not enough: 80 of its letters, or half of them, must be there to read."""
    said, context = ("".join(filter(str.isalnum, text)) for text in (said, context))
    pieces = (said[start : start + _PIECE] for start in range(0, len(said), _PIECE))
    return sum(len(piece) for piece in pieces if piece in context) >= min(_ENOUGH_LETTERS, len(said) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path)
    parser.add_argument("--systems", nargs="+", choices=RETRIEVERS, default=list(RETRIEVERS))
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="leave out the first N histories")
    parser.add_argument("--vectors", type=Path, default=default_cache(), help="the file that keeps vectors")
    arguments = parser.parse_args()
    try:
        histories = read_histories(arguments.histories)[arguments.skip :]
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not any(history.questions for history in histories):
        parser.error(f"{arguments.histories} leaves no question whose evidence names a turn")

    table = Table("System", "Category", "Questions", f"Top {TOP}", f"In {BUDGET:,} tokens")
    for name in arguments.systems:
        shares = measure(histories, RETRIEVERS[name](histories, arguments.vectors))
        for category in sorted(shares, key=lambda category: (category != _ALL, category)):
            means = (f"{mean(column):.1%}" for column in zip(*shares[category], strict=True))
            table.add_row(name if category == _ALL else "", category, str(len(shares[category])), *means)
        table.add_section()
    Console().print(table)


if __name__ == "__main__":
    main()
