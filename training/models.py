"""The models that are trained, by name."""

from pathlib import Path

import torch

from training import judge, reader
from training.corpus import Corpus
from training.encoder import Base

MODELS = {"reader": reader, "judge": judge}


def train(name: str, longmemeval: Path, share: float, folder: Path) -> None:
    torch.set_num_threads(1)
    folder.mkdir(parents=True, exist_ok=True)
    MODELS[name].train(Base(), Corpus.read(longmemeval).training(share), folder / f"{name}.safetensors")
