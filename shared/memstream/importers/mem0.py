"""What mem0's `get_all` returns."""

from collections.abc import Iterator

from memstream.importers.checking import fingerprint, object_at, remembered
from memstream.importers.entries import Entry, Options, Record
from memstream.models.memories import NewMemory


def fits(record: Record) -> bool:
    return "memory" in record and "content" not in record


def entries(where: str, record: Record, options: Options) -> Iterator[Entry]:
    user_id = options.user_id or record.get("user_id")
    yield remembered(where, user_id, record["memory"], lambda: _memory_of(record, options))


def _memory_of(record: Record, options: Options) -> NewMemory:
    metadata = object_at(record, "metadata")
    is_procedure = metadata.get("memory_type") == "procedural_memory"  # the only type that mem0 records
    return NewMemory.model_validate(
        {
            "text": record["memory"],
            "type": "procedural" if is_procedure and not options.classify else None,
            "turn_id": f"mem0-{record.get('id') or fingerprint(record['memory'], record.get('created_at'))}",
            "conversation_id": record.get("run_id") or None,
            "agent_id": record.get("agent_id") or None,
            # mem0 rewrites a memory in place, so its present text dates from its last update.
            "occurred_at": record.get("updated_at") or record.get("created_at") or None,
            "timezone": options.timezone,
            "metadata": metadata | {key: record[key] for key in ("categories", "created_at") if record.get(key)},
        }
    )
