"""A ceiling on what a series of model calls may cost."""

from dataclasses import dataclass

from reviews.engine.passes.model import ModelError, Price, Request

MIN_ANSWER_TOKENS = 2_000  # a call that could not pay for this much of an answer is not made
CACHE_WRITE_FACTOR = 1.25
CEILING_REACHED = "The cost ceiling was reached before the model finished its answer."


@dataclass
class Budget:
    ceiling_usd: float | None = None
    spent_usd: float = 0.0

    def admit(self, request: Request, price: Price) -> Request:
        """The request, with its answer limited to what is left. Raises ModelError when too little is."""
        if self.ceiling_usd is None or not any(price):
            return request
        left = self.ceiling_usd - self.spent_usd
        for_answer = left - price.of(request.estimated_tokens * CACHE_WRITE_FACTOR, 0)
        if for_answer < price.of(0, MIN_ANSWER_TOKENS):
            raise ModelError(
                f"The next model call could pass the cost ceiling (${max(left, 0):.2f} was left), "
                "so it was not made."
            )
        tokens = request.max_output_tokens
        if price.output:
            tokens = min(tokens, int(for_answer / price.of(0, 1)))
        return request._replace(max_output_tokens=tokens, max_cost_usd=left)
