"""What the models of review.yml and of a lens are made of."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

from reviews.engine.errors import InputError
from reviews.engine.globs import glob_regex


def _usable_glob(pattern: str) -> str:
    try:
        glob_regex(pattern)
    except InputError as error:
        raise ValueError(str(error)) from None
    return pattern


# One value may stand without the list around it.
ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
ANY_CASE = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Strings = Annotated[list[str], ONE_OR_MORE]
Globs = Annotated[list[Annotated[str, AfterValidator(_usable_glob)]], ONE_OR_MORE]


class Settings(BaseModel):
    """Keys may be written in camelCase or snake_case."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_keys_take_their_default(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data
