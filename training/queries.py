"""Trains the light query encoder.

From every text it learns the vector that the embedding model would give. From the queries it also learns to come near
the facts that they should bring, which the embedding model was never taught, and which topics bear on them.
"""

import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.vectors import default_cache, vectors_of
from memstream.models.topics import TOPICS
from memstream.providers.embedders.adapter import write_adapter
from memstream.settings import Settings
from training.corpus import DATA, Corpus, is_aside, rows
from training.encoder import NARROW, Base
from training.variations import claims_of

ROUNDS_READ = 3
"""It is trained in one go, on the texts of this many rounds."""
_STEPS, _WARM_UP, _RATE = 5_000, 100, 1.5e-3
_TEXTS, _QUERIES, _OTHER_FACTS = 112, 96, 512
_TOKEN_FEATURES, _MIXED_FEATURES = 512, 512
_DROPOUT, _THINNING = 0.2, 0.15
_FRAME = 2
"""The ids up to this open and close a text."""
_SHARPNESS = 20
_GIBBERISH = 120
_COMMON_SHARE = 0.03
_WEIGHTS = {
    "imitation": 12,
    "query imitation": 3,
    "retrieval": 0.75,
    "topics": 0.15,
    "query topics": 0.15,
    "personal": 0.5,
}
_LONGEST_TURN, _LONGEST_PROMPT = 300, 440


@dataclass(frozen=True)
class Example:
    text: str
    topics: Sequence[str] | None = None
    facts: Sequence[str] = ()


class LightEncoder(nn.Module):
    """`reading/local/queries.py` is the same in numpy."""

    def __init__(self, base: Base) -> None:
        super().__init__()
        self._vocabulary, width = base.vocabulary, base.vocabulary.width
        self.token = nn.Linear(width, _TOKEN_FEATURES)
        self.mixing = nn.Linear(width + _TOKEN_FEATURES, _MIXED_FEATURES)
        self.output = nn.Linear(width + _TOKEN_FEATURES + _MIXED_FEATURES, width + len(TOPICS) + 1)
        self.output.bias.data[width:-1] = -3.5  # most topics are absent

    @torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == NARROW)
    def forward(self, texts: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """A unit vector for each tokenised text, and the log odds of its topics and of its being personal."""
        ids, places = np.unique(np.concatenate(texts), return_inverse=True)
        tokens = torch.from_numpy(self._vocabulary.vectors(ids))
        features = self.token(_scaled(tokens))
        counts = np.zeros((len(texts), len(ids)), np.float32)
        np.add.at(counts, (np.arange(len(texts)).repeat(list(map(len, texts))), places), 1)
        shares = functional.normalize(torch.from_numpy(counts) * features[:, 0].float().exp(), p=1)
        pooled = torch.cat([_scaled(shares @ tokens), _scaled(shares @ features.relu())], 1)
        mixed = functional.dropout(self.mixing(pooled).relu(), _DROPOUT, self.training)
        output = self.output(torch.cat([pooled, mixed], 1)).float()
        vectors, topics, personal = output.split([tokens.shape[1], len(TOPICS), 1], 1)
        return functional.normalize(vectors), topics, personal[:, 0]


def train(base: Base, corpus: Corpus, path: Path) -> None:
    texts, queries = list({one.text: one for one in _texts(corpus)}.values()), read_queries(aside=False)
    chance = random.Random(0)
    queries += (Example(_gibberish(chance), ()) for _ in range(_GIBBERISH))
    facts = [fact for query in queries for fact in query.facts]
    texts += map(Example, facts)
    taught = vectors_of((one.text for one in (*texts, *queries)), Settings(embedder="local"), default_cache())
    tokenised = {text: base.vocabulary.tokenise(text) for text in taught}
    fact_topics = {fact: query.topics for query in queries for fact in query.facts}

    def vectors(some: Sequence[str]) -> Tensor:
        return torch.from_numpy(np.stack([taught[text] for text in some]))

    torch.manual_seed(0)
    model = LightEncoder(base)
    optimiser = torch.optim.AdamW(model.parameters(), _RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / _STEPS))
    fact_vectors, fact_marks = vectors(facts), _marks([fact_topics[fact] for fact in facts])
    whitening = _whitening(vectors([one.text for one in texts]))
    for step in range(1, _STEPS + 1):
        said, asked = chance.sample(texts, _TEXTS), chance.sample(queries, _QUERIES)
        # Queries are few and seen often. With some tokens left out, none can be learnt by heart.
        thinned = [
            [token for token in tokenised[one.text] if token <= _FRAME or chance.random() > _THINNING] for one in asked
        ]
        made, odds, personal = model([*(tokenised[one.text] for one in said), *thinned])
        wanted = functional.normalize(vectors([one.text for one in (*said, *asked)]) @ whitening)
        distances = 1 - (made * wanted).sum(1)
        marks = _marks([one.topics for one in (*said, *asked)])
        errors = functional.binary_cross_entropy_with_logits(odds, marks, reduction="none").sum(1)
        errors = errors * torch.tensor([one.topics is not None for one in (*said, *asked)])

        # A fact of another query is a wrong answer, unless it is on this one's first topic and so may well be right.
        answered = [place for place, one in enumerate(asked, _TEXTS) if one.facts]
        others = chance.sample(range(len(facts)), _OTHER_FACTS)
        right = (made[answered] * vectors([chance.choice(asked[place - _TEXTS].facts) for place in answered])).sum(1)
        related = _marks([(asked[place - _TEXTS].topics or ())[:1] for place in answered]) @ fact_marks[others].T
        wrong = made[answered] @ fact_vectors[others].T - related
        losses = {
            "imitation": distances[:_TEXTS].mean(),
            "query imitation": distances[_TEXTS:].mean(),
            "retrieval": -(_SHARPNESS * torch.cat([right[:, None], wrong], 1)).log_softmax(1)[:, 0].mean(),
            "topics": errors[:_TEXTS].mean(),
            "query topics": errors[_TEXTS:].mean(),
            "personal": functional.binary_cross_entropy_with_logits(personal[_TEXTS:], marks[_TEXTS:].amax(1)),
        }
        torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum().backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 500 == 0:
            print(f"queries: step {step},", ", ".join(f"{name} {one:.2f}" for name, one in losses.items()), flush=True)
    write_adapter(path, {name: tensor.numpy() for name, tensor in model.state_dict().items()}, base.weights)


def _gibberish(chance: random.Random) -> str:
    letters = chance.choice([string.ascii_lowercase, string.ascii_lowercase, string.digits, "ㅋㅎㅇㄴㅁㄹㅠ뷁쀍햏"])
    return " ".join("".join(chance.choices(letters, k=chance.randint(2, 7))) for _ in range(chance.randint(1, 3)))


def _scaled(vectors: Tensor) -> Tensor:
    return functional.layer_norm(vectors, vectors.shape[-1:])


def _whitening(vectors: Tensor) -> Tensor:
    """Damps the few directions that most texts share. Without it, any two short Korean sentences look related."""
    shares, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    return (axes * (_COMMON_SHARE / shares.clamp(min=_COMMON_SHARE))) @ axes.T  # type: ignore[no-any-return]


def _texts(corpus: Corpus) -> Iterator[Example]:
    """A statement bears on the user's other facts about its own topics."""
    for thread in corpus.threads:
        for mark, texts in thread.lines.items():
            yield from (Example(text, None if mark == "D" else thread.topics) for text in texts)
    for people, longest in (([*corpus.people, *corpus.clauses], _LONGEST_TURN), (corpus.prompts, _LONGEST_PROMPT)):
        for line in (line for person in people for lines in person.conversations for line in lines):
            if 0 < len(line.text) < longest and (line.role == "user" or people is not corpus.prompts):
                topics = [topic for claim in claims_of(line) for topic in claim.topics or ()]
                yield Example(line.text, () if line.small_talk else topics or None)


def read_queries(*, aside: bool) -> list[Example]:
    return [
        Example(
            row["query"],
            [topic for topic in row["topics"].split(",") if topic != "-"],
            [fact.strip() for fact in (row["facts"] or "").split("|") if fact],
        )
        for path in sorted(DATA.glob("queries/*.tsv"))
        for row in rows(path)
        if is_aside(row["query"]) == aside
    ]


def _marks(topics: Sequence[Sequence[str] | None]) -> Tensor:
    marks, places = np.zeros((len(topics), len(TOPICS)), np.float32), {name: at for at, name in enumerate(TOPICS)}
    for row, own in enumerate(topics):
        marks[row, [places[topic] for topic in own or ()]] = 1
    return torch.from_numpy(marks)
