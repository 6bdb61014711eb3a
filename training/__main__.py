"""`python -m training` writes the weights that ship, and prints how they do."""

from pathlib import Path

import memstream.memory
from training.cases import score
from training.fit import DATA, fit, generated, written

WEIGHTS = Path(memstream.memory.__file__).with_name("classifier.npz")


def main() -> None:
    labelled = written() + generated()
    classifier = fit(labelled)
    size = WEIGHTS.write_bytes(classifier.to_bytes())
    print(f"{len(labelled)} clauses gave {WEIGHTS.name}, {size // 1000} kB")
    for name in ("development", "held_out"):
        print(f"{name}: {score(DATA / f'{name}.tsv', classifier)}")


if __name__ == "__main__":
    main()
