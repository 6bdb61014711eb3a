"""Whatever is put on the stream is a turn that Postgres can hold, or is refused with a cause."""

import json
import subprocess
import sys

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memstream.models.turns import TurnEvent
from memstream.streams.entries import BadEntryError, Entry, EntryId, read_turn

TEXT = st.text(st.characters(exclude_categories=()), max_size=20)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(TEXT | st.sampled_from(["type", "text"]), inner, max_size=3)
    ),
    max_leaves=6,
)
FIELDS = st.dictionaries(st.sampled_from(list(TurnEvent.model_fields)), JSON, max_size=2)
SOUND = {"user_id": "u", "role": "user"}
ENTRIES = st.one_of(
    FIELDS.map(lambda fields: {b"data": json.dumps(SOUND | fields).encode()}),
    FIELDS.map(
        lambda fields: {
            name.encode(): str(value).encode(errors="surrogatepass") for name, value in (SOUND | fields).items()
        }
    ),
    st.dictionaries(st.sampled_from([b"data", b"user_id", b"role"]) | st.binary(max_size=4), st.binary(max_size=20)),
)


def read(fields):
    try:
        return read_turn(Entry(EntryId(1_770_000_000_000, 0), fields))
    except BadEntryError as error:
        return str(error)


@seed(0)
@settings(max_examples=600, deadline=None, database=None)
@given(ENTRIES)
def test_an_entry_is_refused_with_a_cause_or_reads_the_same_a_second_time(fields):
    turn = read(fields)
    if isinstance(turn, str):
        assert turn.encode()
    else:
        written = turn.model_dump_json().encode()
        assert b"\\u0000" not in written.replace(b"\\\\", b"")
        assert turn.occurred_at.tzinfo
        assert read({b"data": written}) == turn


def test_the_client_loads_no_model_driver_or_provider_sdk():
    script = "import sys; from memstream import Memstream; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert loaded & {"numpy", "onnxruntime", "asyncpg", "openai", "anthropic"} == set()
