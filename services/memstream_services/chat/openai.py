"""Streams from OpenAI by chat completions, which compatible servers offer too."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from openai.types.chat import ChatCompletionFunctionToolParam
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from memstream import Prompt
from memstream.providers.openai_client import OpenAIConnection
from memstream_services.chat.model import Show, ToolCall, Written
from memstream_services.chat.tools import TOOLS

_TOOLS: list[ChatCompletionFunctionToolParam] = [
    {"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": tool.schema}}
    for tool in TOOLS
]


class OpenAIModel:
    def __init__(self, name: str, timeout: float) -> None:
        self._name = name
        self._connection = OpenAIConnection(name, timeout)

    async def write(self, prompt: Prompt, since: Sequence[Any], show: Show, *, may_call: bool) -> Written:
        text, ending = "", None
        pieces = defaultdict(list)
        with self._connection.failures():
            async with await self._connection.client.chat.completions.create(
                model=self._name,
                messages=[*prompt.for_openai(), *since],
                tools=_TOOLS,
                tool_choice="auto" if may_call else "none",
                stream=True,
                store=False,
            ) as chunks:
                async for chunk in chunks:
                    for choice in chunk.choices:
                        show(words := choice.delta.content or choice.delta.refusal or "")
                        text, ending = text + words, choice.finish_reason or ending
                        for piece in choice.delta.tool_calls or ():
                            pieces[piece.index].append(piece)
        calls = [_joined(each) for each in pieces.values()]
        asked = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in calls
        ]
        message = {"role": "assistant", "content": text or None, "tool_calls": asked}
        return Written(text, calls, ending in ("length", "content_filter"), message)

    def results(self, answered: Sequence[tuple[ToolCall, str]]) -> list[Any]:
        return [{"role": "tool", "tool_call_id": call.id, "content": result} for call, result in answered]

    async def aclose(self) -> None:
        await self._connection.client.close()


def _joined(pieces: list[ChoiceDeltaToolCall]) -> ToolCall:
    functions = [piece.function for piece in pieces if piece.function]
    name = next((function.name for function in functions if function.name), "")
    return ToolCall(pieces[0].id or "", name, "".join(function.arguments or "" for function in functions))
