"""OpenAI, by chat completions, which compatible servers offer too."""

from typing import Any

from pydantic import BaseModel

from memstream.providers.llms.chat import MAX_REPLY_TOKENS, Task
from memstream.providers.openai_client import OpenAIConnection
from memstream.providers.protocols import BadReplyError, Usage
from memstream.providers.replies import read_reply


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The SDK does not validate a reply, and compatible servers leave parts out."""

    choices: list[_Choice]
    usage: _Tokens | None = None


class OpenAIChat:
    def __init__(self, model: str, timeout: float) -> None:
        self._model = model
        self._connection = OpenAIConnection(model, timeout)

    async def complete(self, task: Task[Any], data: str, usage: Usage) -> str:
        async with self._connection.calling():
            response = await self._connection.client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "system", "content": task.instructions}, {"role": "user", "content": data}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": task.name, "schema": task.schema, "strict": True},
                },
                max_completion_tokens=MAX_REPLY_TOKENS,
                store=False,
            )
        completion = read_reply(response.text, _Completion)
        if completion.usage:
            usage.prompt_tokens += completion.usage.prompt_tokens or 0
            usage.completion_tokens += completion.usage.completion_tokens or 0
        if not completion.choices:
            return ""
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise BadReplyError("The model refused to answer")
        if choice.finish_reason == "length":
            raise BadReplyError("The model's reply was cut off")
        return choice.message.content or ""

    async def aclose(self) -> None:
        await self._connection.client.close()
