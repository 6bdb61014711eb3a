"""Published weights to the files that the encoder loads."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from memstream.providers.embedders.graph import build_graph
from memstream.providers.embedders.manifest import GRAPH
from memstream.providers.embedders.source import SourceModel
from memstream.providers.embedders.tokeniser import convert_tokeniser
from memstream.providers.embedders.vocabulary import write_table
from memstream.providers.protocols import ProviderError


def convert(model: SourceModel, folder: Path) -> None:
    path = model.folder / "model.safetensors"
    try:
        weights = {
            name.removeprefix("bert."): np.asarray(tensor, np.float32) for name, tensor in load_file(path).items()
        }
        write_table(folder, weights["embeddings.word_embeddings.weight"])
        graph = build_graph(weights, model.layers, model.heads, model.epsilon)
    except SafetensorError as error:
        raise ProviderError(f"Cannot read the embedding model's weights in {path}: {error}") from None
    except KeyError as error:
        raise ProviderError(f"The embedding model's weights in {path} lack {error}") from None
    (folder / GRAPH).write_bytes(graph.SerializeToString())
    convert_tokeniser(model.folder / "tokenizer.json", folder)
    model.manifest.write(folder)
