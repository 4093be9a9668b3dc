"""Anthropic's Messages API. The SDK takes a second to import, so only a real call imports it."""

import os
from typing import TYPE_CHECKING, Any

import httpx2

from reviews.engine.passes.budget import CACHE_WRITE_FACTOR
from reviews.engine.passes.model import ModelError, Reply, Request, Usage
from reviews.llm import failures
from reviews.llm.backends.base import BackendModel
from reviews.llm.choice import ModelOptions, Readiness
from reviews.llm.http_call import call_over_http, sdk_failures

if TYPE_CHECKING:
    from anthropic.types import Message

DEFAULT_MODEL = "claude-opus-5-6"
CACHE_READ_FACTOR = 0.1
CACHED = {"cache_control": {"type": "ephemeral"}}


def missing_setup(model: str) -> str:
    has_key = os.environ.get("ANTHROPIC_API_KEY") or os.environ.get("ANTHROPIC_AUTH_TOKEN")
    return "" if has_key else "Set ANTHROPIC_API_KEY to use the anthropic backend."


def readiness(model: str) -> Readiness:
    return Readiness(True, f"A key is set; the model is {model or DEFAULT_MODEL}.")


class AnthropicModel(BackendModel):
    backend = "anthropic"
    default_model = DEFAULT_MODEL

    def __init__(self, options: ModelOptions) -> None:
        super().__init__(options, os.environ.get("ANTHROPIC_BASE_URL"))

    def ask(self, request: Request) -> Reply:
        if fix := missing_setup(self.name):
            raise ModelError(fix)
        from anthropic import DefaultAsyncHttpxClient

        return call_over_http(lambda http: self._stream(http, request), self.seconds, DefaultAsyncHttpxClient)

    async def _stream(self, http: httpx2.AsyncClient, request: Request) -> Reply:
        import anthropic

        client = anthropic.AsyncAnthropic(max_retries=0, timeout=None, http_client=http)
        with sdk_failures(anthropic, anthropic.AnthropicError, "ANTHROPIC_API_KEY"):
            async with client.messages.stream(**self._arguments(request)) as stream:
                async for event in stream:
                    if event.type == "message_stop":
                        return self._reply(event.message)
        raise failures.unreachable()

    def _arguments(self, request: Request) -> dict[str, Any]:
        # The mark on the last turn lets a correction round read all before it from the cache.
        messages = [
            {"role": role, "content": [{"type": "text", "text": text, **(CACHED if last else {})}]}
            for number, (role, text) in enumerate(request.turns, 1)
            for last in [number == len(request.turns)]
        ]
        arguments: dict[str, Any] = {
            "model": self.name,
            "max_tokens": request.max_output_tokens,
            "system": [{"type": "text", "text": request.system, **CACHED}],
            "messages": messages,
            "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
        }
        if "-4-5" not in self.name:  # that generation has no adaptive thinking
            arguments["thinking"] = {"type": "adaptive"}
            arguments["output_config"]["effort"] = self.options.effort or request.effort
        return arguments

    def _reply(self, message: "Message") -> Reply:
        used = message.usage
        written, read = used.cache_creation_input_tokens or 0, used.cache_read_input_tokens or 0
        billed = used.input_tokens + written * CACHE_WRITE_FACTOR + read * CACHE_READ_FACTOR
        usage = Usage(
            used.input_tokens + written + read, used.output_tokens, self.price.of(billed, used.output_tokens)
        )
        if message.stop_reason == "refusal":
            raise failures.refused(usage)
        text = "".join(block.text for block in message.content if block.type == "text")
        return Reply(text, usage, cut_off=message.stop_reason != "end_turn")


connect = AnthropicModel
