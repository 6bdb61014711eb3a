"""Trains the reader and the judge, side by side on a core each."""

import argparse
import multiprocessing
from pathlib import Path

from memstream.reading.local.adapters import WEIGHTS
from training.models import MODELS, train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("longmemeval", type=Path, help="LongMemEval-S, whose turns the committed labels name")
    parser.add_argument("--only", choices=MODELS)
    parser.add_argument("--share", type=float, default=1, help="of the data, for a point of the learning curve")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    jobs = [
        (name, arguments.longmemeval, arguments.share, arguments.out)
        for name in MODELS
        if arguments.only in (None, name)
    ]
    with multiprocessing.get_context("spawn").Pool(len(jobs)) as pool:
        pool.starmap(train, jobs)


if __name__ == "__main__":
    main()
