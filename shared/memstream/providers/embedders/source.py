"""A sentence-transformers model as it is published: found, and checked to be one that the graph can run."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError

from memstream.providers.embedders.cache import DEFAULT_MODEL, DEFAULT_REVISION, MODEL_FILES, own_folder
from memstream.providers.embedders.manifest import Manifest, Pooling
from memstream.providers.protocols import ProviderError

_POOLINGS: dict[str, Pooling] = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_MODULES = {"Transformer", "Pooling", "Normalize"}
_ARCHITECTURE = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
_WEIGHTS = "model.safetensors"


@dataclass(frozen=True, slots=True)
class SourceModel:
    folder: Path
    manifest: Manifest
    layers: int
    heads: int
    epsilon: float


def fetch(source: str) -> SourceModel:
    if folder := own_folder(source):
        return _read(source, folder, f"local:{_fingerprint(source, folder)}")
    # The small files come first, so that a model of another kind is refused before its weights are fetched.
    revision = DEFAULT_REVISION if source == DEFAULT_MODEL else None
    folder = _download(source, revision, [name for name in MODEL_FILES if name != _WEIGHTS])
    model = _read(source, folder, f"local:{source}@{folder.name[:12]}")
    _download(source, folder.name, [_WEIGHTS])
    _file(source, folder, _WEIGHTS)
    return model


def _download(source: str, revision: str | None, files: list[str]) -> Path:
    try:
        return Path(snapshot_download(source, revision=revision, allow_patterns=files))
    except HFValidationError:
        raise ProviderError(f"The embedding model {source} is neither a folder nor a name on the hub") from None
    except (OSError, httpx2.HTTPError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        raise ProviderError(f"Cannot download the embedding model {source}: {cause}") from None


def _read(source: str, folder: Path, name: str) -> SourceModel:
    config = _json(source, folder, "config.json")
    for key, supported in _ARCHITECTURE.items():
        if config.get(key, supported) != supported:
            raise _refusal(source, f"its {key} is {config[key]}, and only {supported} is supported")
    modules = {module["type"].rpartition(".")[2] for module in _json(source, folder, "modules.json")}
    if others := modules - _MODULES:
        raise _refusal(source, f"its {min(others)} module is not supported")
    _file(source, folder, "tokenizer.json")
    sentences = _json(source, folder, "sentence_bert_config.json")
    positions = config["max_position_embeddings"]
    manifest = Manifest(
        name=name,
        max_tokens=min(sentences.get("max_seq_length") or positions, positions),
        lower_case=sentences.get("do_lower_case", False),
        pooling=_pooling(source, _json(source, folder, "1_Pooling/config.json")),
    )
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    return SourceModel(folder, manifest, layers, heads, config.get("layer_norm_eps", 1e-12))


def _pooling(source: str, config: dict[str, Any]) -> Pooling:
    match [key for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]:
        case [mode] if mode in _POOLINGS:
            return _POOLINGS[mode]
        case [] if config.get("pooling_mode") == "mean":
            return "mean"
        case [] if config.get("pooling_mode") == "cls":
            return "cls"
        case _:
            raise _refusal(source, "only mean and CLS pooling are supported")


def _fingerprint(source: str, folder: Path) -> str:
    """By content, so that a model is the same space wherever its folder lies."""
    digest = hashlib.sha256()
    for name in MODEL_FILES:
        with _file(source, folder, name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256-{digest.hexdigest()[:16]}"


def _json(source: str, folder: Path, name: str) -> Any:
    try:
        return json.loads(_file(source, folder, name).read_bytes())
    except ValueError:
        raise _refusal(source, f"its {name} is not JSON") from None


def _file(source: str, folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise _refusal(source, f"it has no {name}")
    return folder / name


def _refusal(source: str, reason: str) -> ProviderError:
    return ProviderError(
        f"Cannot use {source} as the embedder, which takes BERT sentence-transformers models: {reason}"
    )
