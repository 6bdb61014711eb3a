"""Chat histories with questions about them, read from a file that you supply.

Three formats are told apart by their fields:

- LoCoMo's `locomo10.json` (Maharana et al., 2024, CC BY-NC 4.0)
- LongMemEval's `longmemeval_s.json` and its siblings (Wu et al., 2024, MIT)
- JSON lines, a history a line: `{id, turns, questions}`, where a turn is a turn event without `user_id`
  and a question is `{query, evidence, category, now?}`

Any of them may be gzipped. Times that name no zone are read as UTC.
"""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memstream.models.turns import RecordedTurn

_LOCOMO_ADVERSARIAL = 5  # questions that the history does not answer


@dataclass(frozen=True, slots=True)
class Question:
    query: str
    evidence: frozenset[str]
    """The ids of the turns that answer it."""
    category: str
    now: datetime


@dataclass(frozen=True, slots=True)
class History:
    id: str
    turns: list[RecordedTurn]
    questions: list[Question]


def read_histories(path: Path) -> list[History]:
    """Leaves out questions whose evidence names no turn."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        text = file.read().strip()
    try:
        records = json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.split("\n") if line]
        return [_history(_as_json_line(record)) for record in records]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not LoCoMo, LongMemEval or JSON lines of histories: {error!r}") from error


def _as_json_line(record: dict[str, Any]) -> dict[str, Any]:
    if "qa" in record:
        return _from_locomo(record)
    return _from_longmemeval(record) if "haystack_sessions" in record else record


def _history(record: dict[str, Any]) -> History:
    turns = [
        RecordedTurn.model_validate(turn | {"occurred_at": _moment(turn["occurred_at"])}) for turn in record["turns"]
    ]
    ids, last = {turn.id for turn in turns}, max(turn.occurred_at for turn in turns)
    questions = [
        Question(one["query"], evidence, str(one["category"]), _moment(one["now"]) if one.get("now") else last)
        for one in record["questions"]
        if (evidence := frozenset(ids.intersection(one["evidence"])))
    ]
    return History(str(record["id"]), turns, questions)


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _reformat(text: str, layout: str) -> str:
    return datetime.strptime(text, layout).replace(tzinfo=UTC).isoformat()


def _from_locomo(sample: dict[str, Any]) -> dict[str, Any]:
    questions = [
        {
            "query": one["question"],
            "evidence": re.findall(r"D\d+:\d+", " ".join(one["evidence"])),
            "category": one["category"],
        }
        for one in sample["qa"]
        if one["category"] != _LOCOMO_ADVERSARIAL
    ]
    return {"id": sample["sample_id"], "turns": list(_locomo_turns(sample["conversation"])), "questions": questions}


def _locomo_turns(conversation: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, turns in conversation.items():
        for turn in turns if re.fullmatch(r"session_\d+", name) else ():
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield {
                "id": turn["dia_id"],
                "conversation_id": name,
                "role": "user",
                "speaker": turn["speaker"],
                "content": turn["text"] + photo,
                "occurred_at": _reformat(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y"),
            }


def _from_longmemeval(instance: dict[str, Any]) -> dict[str, Any]:
    layout = "%Y/%m/%d (%a) %H:%M"
    sessions = zip(instance["haystack_sessions"], instance["haystack_dates"], strict=True)
    turns = [
        turn
        | {"id": f"{number}:{place}", "conversation_id": f"session_{number}", "occurred_at": _reformat(day, layout)}
        for number, (session, day) in enumerate(sessions)
        for place, turn in enumerate(session)
    ]
    question = {
        "query": instance["question"],
        "evidence": [turn["id"] for turn in turns if turn.get("has_answer")],
        "category": instance["question_type"],
        "now": _reformat(instance["question_date"], layout),
    }
    return {"id": instance["question_id"], "turns": turns, "questions": [question]}
