"""Memories that a person gives or edits, which stand as soon as the call returns."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus
from uuid import uuid4

from memstream.memory.claims import Claim
from memstream.memory.direct import direct_claim, direct_metadata
from memstream.memory.extract import describe
from memstream.models.memories import Memory, MemoryEdit, NewMemory
from memstream.models.turns import DIRECT_CONVERSATION, RecordedTurn
from memstream.recall.table import Floats
from memstream.store import editing, memories, vectors
from memstream.store.users import LockedUser
from memstream_services.api.callers import Caller
from memstream_services.api.problems import ProblemError


async def remember(caller: Caller, user_id: str, given: NewMemory) -> Memory:
    now = datetime.now(UTC)
    turn = RecordedTurn(
        id=given.turn_id or uuid4().hex,
        conversation_id=given.conversation_id or DIRECT_CONVERSATION,
        role="user",
        content=given.text,
        occurred_at=given.occurred_at or now,
        timezone=given.timezone,
        agent_id=given.agent_id,
        speaker=given.speaker,
        metadata=direct_metadata(given),
    )
    claim = await asyncio.to_thread(direct_claim, given, turn, caller.parts.classifier)
    vector = await caller.service.recall.vectors.of(caller.tenant, claim.text)
    async with caller.writing(user_id, create=True) as user:
        memory = await editing.give(user, turn, claim, now)
        if memory is None:
            raise ProblemError(HTTPStatus.GONE, "turn_id: what was given under this id has been deleted")
        await _keep_vector(caller, user, claim, vector)
    return memory if caller.grant.allows("read") else _only_as_given(memory, turn, claim)


async def edit(caller: Caller, user_id: str, memory_id: str, changes: MemoryEdit) -> Memory:
    now = datetime.now(UTC)
    reading = vector = None
    if changes.text:
        old = await memories.get(await caller.user(user_id), memory_id)
        turn = RecordedTurn(id=old.id, role="user", content=changes.text, occurred_at=now, speaker=old.speaker)
        reading = await asyncio.to_thread(describe, changes.text, turn, caller.parts.classifier)
        reading = replace(reading, text=changes.text)
        vector = await caller.service.recall.vectors.of(caller.tenant, reading.text)
    async with caller.writing(user_id) as user:
        memory = await editing.edit(user, memory_id, changes, reading, now)
        if reading:
            await _keep_vector(caller, user, reading, vector)
    return memory


async def _keep_vector(caller: Caller, user: LockedUser, claim: Claim, vector: Floats | None) -> None:
    """So that it is found by meaning at once. Otherwise the embed stage makes it."""
    model = caller.parts.embedder.name
    if vector is not None and await vectors.is_space(user.db, model):
        await vectors.save(user, model, {claim.text: vector})


def _only_as_given(memory: Memory, turn: RecordedTurn, claim: Claim) -> Memory:
    """It may have joined an older memory, whose words a key that cannot read must not see."""
    described = {name: getattr(claim, name) for name in Memory.model_fields if hasattr(claim, name)}
    return Memory(
        **described,
        id=memory.id,
        status="active",
        valid_from=turn.occurred_at,
        sources=[{"turn_id": turn.id, "conversation_id": turn.conversation_id, "quote": claim.quote}],
        agent_id=turn.agent_id,
        speaker=turn.speaker,
        metadata=turn.metadata,
        created_at=memory.updated_at,
        updated_at=memory.updated_at,
    )
