"""Any server that speaks OpenAI's Chat Completions, such as llama.cpp or vLLM."""

import os
from typing import TYPE_CHECKING, Any

from httpx2 import AsyncClient

from reviews.engine.passes.model import MAX_OUTPUT_TOKENS, ModelError, Reply, Request, estimate_tokens
from reviews.llm import failures
from reviews.llm.backends.base import BackendModel
from reviews.llm.chat import PROBE_SECONDS, chat_messages, host_of, is_own_hardware
from reviews.llm.choice import ModelOptions, Readiness
from reviews.llm.http_call import call_over_http, sdk_failures

if TYPE_CHECKING:
    from openai import AsyncOpenAI
    from openai.types.chat import ChatCompletion

HOSTED_URL = "https://api.openai.com/v1"
NOT_SET_UP = "Set OPENAI_BASE_URL to your server, or OPENAI_API_KEY and LOCALDOST_MODEL for OpenAI's own."
# No tokenizer packs text this tightly, so a lower count means that the server dropped part of the prompt.
LEAST_SHARE_OF_ESTIMATE = 0.3


def missing_setup(model: str) -> str:
    return "" if _url() != HOSTED_URL or (os.environ.get("OPENAI_API_KEY") and model) else NOT_SET_UP


def readiness(model: str) -> Readiness:
    host = host_of(_url(), "OPENAI_BASE_URL")
    if not is_own_hardware(host):
        return Readiness(True, f"Set up for {host}, which was not contacted.")
    import openai

    async def models(http: AsyncClient) -> list[str]:
        return [entry.id for entry in (await _client(http).models.list()).data or []]

    try:
        served = call_over_http(models, PROBE_SECONDS, retry=False)
    except (openai.AuthenticationError, openai.PermissionDeniedError):
        return Readiness(False, f"The server at {host} rejects the key. Set OPENAI_API_KEY.")
    except (ModelError, openai.OpenAIError, *failures.UNCHECKED_RESPONSE):
        return Readiness(
            False, f"No list of models came from {host}. Start the server, or fix OPENAI_BASE_URL."
        )
    if len(served) > 1 and model not in served:
        return Readiness(False, f"Set LOCALDOST_MODEL to one of {', '.join(served)}.")
    return Readiness(True, f"The server at {host} serves {', '.join(served) or 'a model'}.")


class OpenAiModel(BackendModel):
    backend = "openai"
    default_model = "default"  # a server with one model, such as llama.cpp, ignores the name

    def __init__(self, options: ModelOptions) -> None:
        super().__init__(options, _url(), is_own_hardware(host_of(_url(), "OPENAI_BASE_URL")))

    def ask(self, request: Request) -> Reply:
        if fix := missing_setup(self.options.model):
            raise ModelError(fix)
        from openai import DefaultAsyncHttpxClient

        return call_over_http(lambda http: self._post(http, request), self.seconds, DefaultAsyncHttpxClient)

    async def _post(self, http: AsyncClient, request: Request) -> Reply:
        import openai

        with sdk_failures(openai, openai.OpenAIError, "OPENAI_API_KEY"):
            completion = await _client(http).chat.completions.create(**self._arguments(request))
            return self._reply(completion, request)

    def _arguments(self, request: Request) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        arguments: dict[str, Any] = {
            "model": self.name,
            "messages": chat_messages(request),
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        # Servers reject an effort that their model lacks, and a limit beyond its context.
        if self.options.effort:
            arguments["reasoning_effort"] = self.options.effort
        if request.max_output_tokens < MAX_OUTPUT_TOKENS:
            arguments["max_completion_tokens"] = request.max_output_tokens
        return arguments

    def _reply(self, completion: "ChatCompletion", request: Request) -> Reply:
        choice, used = completion.choices[0], completion.usage
        text = choice.message.content or ""
        read = (used and used.prompt_tokens) or request.estimated_tokens
        written = (used and used.completion_tokens) or estimate_tokens(text)
        usage = self.usage(read, written)
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise failures.refused(usage)
        if read < request.estimated_tokens * LEAST_SHARE_OF_ESTIMATE:
            raise ModelError(
                f"The server read only {read:,} tokens of the prompt, so enlarge its context "
                "or, for Ollama, use the ollama backend.",
                usage,
            )
        return Reply(text, usage, cut_off=choice.finish_reason != "stop")


def _url() -> str:
    return os.environ.get("OPENAI_BASE_URL", "").strip() or HOSTED_URL


def _client(http: AsyncClient) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    # The SDK insists on a key, and a local server wants none.
    key = os.environ.get("OPENAI_API_KEY") or "none"
    return AsyncOpenAI(api_key=key, base_url=_url(), max_retries=0, timeout=None, http_client=http)


connect = OpenAiModel
