"""Claude's data export."""

from collections.abc import Iterator

from memstream.importers.branches import path_to
from memstream.importers.checking import fingerprint, turns_of
from memstream.importers.entries import Entry, Options, Reason, Record, Skipped

_ROOT = "00000000-0000-4000-8000-000000000000"


def fits(record: Record) -> bool:
    messages = record.get("chat_messages")
    return isinstance(messages, list) and all(isinstance(message, dict) for message in messages)


def entries(where: str, conversation: Record, options: Options) -> Iterator[Entry]:
    messages = {
        str(message.get("uuid") or number): message for number, message in enumerate(conversation["chat_messages"], 1)
    }
    path = _current_branch(messages, str(conversation.get("current_leaf_message_uuid")))
    time = conversation.get("created_at")
    conversation_id = conversation.get("uuid") or fingerprint(conversation.get("name"), time)
    for number, key in enumerate(path, 1):
        message = messages[key]
        time = message.get("created_at") or time
        fields = {
            "user_id": options.user_id,
            "conversation_id": conversation_id,
            "id": key,
            "role": message.get("sender"),
            # `text` repeats the blocks, with thinking and placeholders for tools mixed in.
            "content": message.get("content") or message.get("text"),
            "occurred_at": time,
            "timezone": options.timezone,
        }
        yield from turns_of(f"{where}, message {number}", fields)
    yield from [Skipped(where, Reason.ABANDONED)] * (len(messages) - len(path))


def _current_branch(messages: dict[str, Record], leaf: str) -> list[str]:
    """Older exports name no parents, and then every message counts."""
    parents = {key: str(message.get("parent_message_uuid")) for key, message in messages.items()}
    if sum(parent not in messages and parent != _ROOT for parent in parents.values()) > 1 or not messages:
        return list(messages)
    if leaf not in messages:
        leaf = max(reversed(messages), key=lambda key: str(messages[key].get("created_at") or ""))
    return path_to(leaf, parents)
