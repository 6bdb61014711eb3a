"""Counts the prompt tokens that extraction costs an exchange, with turns arriving one exchange at a time.

    python -m benchmarks.prompt_tokens longmemeval_s.json

The real SDK talks to a loopback server, and what it sends is counted by memstream's own estimate, which errs high.
"""

import argparse
import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from benchmarks.histories import History, read_histories
from memstream.memory.classify import classify
from memstream.providers.protocols import Prompted, Usage
from memstream.recall.tokens import estimate
from tests.llm import reader_of
from tests.provider_server import MODEL, ProviderServer
from tests.remembering import classifier


async def extract_all(histories: Sequence[History]) -> int:
    """Returns the number of exchanges."""
    reader, exchanges = reader_of(f"openai:{MODEL}"), 0
    for history in histories:
        latest = {}
        for turn in history.turns:
            previous, latest[turn.conversation_id] = latest.get(turn.conversation_id), turn
            exchanges += turn.role == "user"
            if classify(turn, previous, classifier()).keep:
                await reader.extract([Prompted(turn, previous)], Usage())
    await reader.aclose()
    return exchanges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path)
    histories = read_histories(parser.parse_args().histories)
    with ProviderServer() as provider:
        os.environ |= provider.environment()
        exchanges = asyncio.run(extract_all(histories))
    tokens, calls = sum(estimate(request.prompt) for request in provider.requests), len(provider.requests)
    print(f"{exchanges:,} exchanges: {tokens / exchanges:,.0f} tokens an exchange, {tokens / calls:,.0f} a call")


if __name__ == "__main__":
    main()
