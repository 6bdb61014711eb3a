"""mem0 with its own embedder, which times a search for each line that it reads.

It runs in a Python of its own, since sentence-transformers needs an older `tokenizers` than memstream does.
"""

import os
import sys
import time


def main(database_url: str, folder: str, model: str, user_id: str) -> None:
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}
    from mem0 import Memory

    memory = Memory.from_config(
        {
            "vector_store": {"provider": "pgvector", "config": {"connection_string": database_url, "hnsw": False}},
            "embedder": {"provider": "huggingface", "config": {"model": model}},
            "llm": {"provider": "openai", "config": {"api_key": "unused"}},
            "history_db_path": f"{folder}/stock.db",
        }
    )
    for query in sys.stdin:
        began = time.perf_counter()
        assert memory.search(query, filters={"user_id": user_id})["results"]
        print(1000 * (time.perf_counter() - began), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
