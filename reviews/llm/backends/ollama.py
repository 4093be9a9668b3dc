"""Ollama's native API. Its OpenAI-compatible one cuts a long prompt without saying so."""

import os
from urllib.parse import urlsplit

import httpx2
from pydantic import BaseModel, ValidationError

from reviews.engine.passes.model import ModelError, Reply, Request
from reviews.llm import failures
from reviews.llm.backends.base import BackendModel
from reviews.llm.chat import PROBE_SECONDS, chat_messages, host_of
from reviews.llm.choice import ModelOptions, Readiness
from reviews.llm.http_call import call_over_http

DEFAULT_PORT = 11434
ANSWER_TOKENS = 8192
CONTEXT_STEP = 16_384  # another context size reloads the model, so it grows in large steps
NO_MODEL = "Set LOCALDOST_MODEL to a model that `ollama list` shows."


class _Message(BaseModel):
    content: str


class _Chat(BaseModel):
    message: _Message
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class _Pulled(BaseModel):
    name: str


class _Tags(BaseModel):
    models: list[_Pulled]


def missing_setup(model: str) -> str:
    return "" if model else NO_MODEL


def readiness(model: str) -> Readiness:
    try:
        response = call_over_http(lambda http: http.get(f"{_url()}/api/tags"), PROBE_SECONDS, retry=False)
        tags = _Tags.model_validate_json(response.content)
    except (ModelError, httpx2.RequestError, httpx2.InvalidURL, ValidationError):
        return Readiness(False, "Ollama does not answer. Run `ollama serve`, or set OLLAMA_HOST.")
    if not any(pulled.name in (model, f"{model}:latest") for pulled in tags.models):
        return Readiness(False, f"Ollama does not have {model}. Run `ollama pull {model}`.")
    return Readiness(True, f"Ollama serves {model}.")


class OllamaModel(BackendModel):
    backend = "ollama"

    def __init__(self, options: ModelOptions) -> None:
        super().__init__(options, _url(), own_hardware=True)
        self.identity = f"{self.backend} {self.url} {self.name}"  # it takes no effort level

    def ask(self, request: Request) -> Reply:
        if not self.name:
            raise ModelError(NO_MODEL)
        return call_over_http(lambda http: self._post(http, request), self.seconds)

    async def _post(self, http: httpx2.AsyncClient, request: Request) -> Reply:
        answer_tokens = min(ANSWER_TOKENS, request.max_output_tokens)
        context = -(-(request.estimated_tokens + answer_tokens) // CONTEXT_STEP) * CONTEXT_STEP
        body = {
            "model": self.name,
            "messages": chat_messages(request),
            "format": request.schema,
            "stream": False,
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": context, "num_predict": answer_tokens},
        }
        try:
            response = await http.post(f"{self.url}/api/chat", json=body, follow_redirects=True)
        except (httpx2.RequestError, httpx2.InvalidURL):
            raise failures.unreachable() from None
        if not response.is_success:
            retry_after = response.headers.get("retry-after")
            raise failures.status_error(response.status_code, response.text, "OLLAMA_HOST", retry_after)
        try:
            chat = _Chat.model_validate_json(response.content)
        except ValidationError:
            raise failures.not_understood() from None
        usage = self.usage(chat.prompt_eval_count, chat.eval_count)
        return Reply(chat.message.content, usage, cut_off=chat.done_reason != "stop")


def _url() -> str:
    """OLLAMA_HOST as Ollama reads it: the scheme and the port are optional."""
    stated = os.environ.get("OLLAMA_HOST", "").strip().rstrip("/") or "127.0.0.1"
    url = stated if "://" in stated else f"http://{stated}"
    host_of(url, "OLLAMA_HOST")
    parts = urlsplit(url)
    if url != stated and not parts.port:
        return parts._replace(netloc=f"{parts.netloc}:{DEFAULT_PORT}").geturl()
    return url


connect = OllamaModel
