"""One reply with memory, by Anthropic's Messages API: python anthropic_messages.py MODEL USER MESSAGE."""

import sys

from anthropic import Anthropic

from memstream import Memstream

model, user_id, message = sys.argv[1:]

with Memstream() as memory:
    prompt = memory.prompt(user_id, message, system="You are a helpful assistant.")
    reply = Anthropic().messages.create(model=model, max_tokens=1024, **prompt.for_anthropic()).content[0].text
    memory.record(user_id, message, reply)
print(reply)
