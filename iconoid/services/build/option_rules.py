"""How options are declared, spelled, laid over one another and described."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from iconoid.errors import InvalidInput

Needs = Mapping[str, Sequence[str]]  # other options, each with the values under which this one has a meaning
Value = bool | int | float | str | None

_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}


def option(default: Value, title: str, description: str, needs: Needs | None = None, **limits: Any) -> Any:
    """A field that anyone may have to set. It stands after those that it needs."""
    return _field(default, title, description, needs, limits, False)


def research(default: Value, title: str, description: str, needs: Needs | None = None, **limits: Any) -> Any:
    """A field for comparing methods, which is shown only on request."""
    return _field(default, title, description, needs, limits, True)


def _field(default: Value, title: str, text: str, needs: Needs | None, limits: dict[str, Any], hidden: bool) -> Any:
    extra: dict[str, Any] = {"x-research": hidden, "x-needs": {name: [*each] for name, each in (needs or {}).items()}}
    return Field(default, title=title, description=text, json_schema_extra=extra, **limits)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, values: Any) -> Any:
        """Letter case, and - against _, make no difference. Null is the default."""
        if not isinstance(values, Mapping):
            return values
        spelled = {}
        for given, value in values.items():
            if (name := option_name(given)) not in cls.model_fields:
                raise InvalidInput(f"there is no option {given!r}; there are {', '.join(cls.model_fields)}")
            word = value.strip().lower().replace("_", "-") if isinstance(value, str) else value
            spelled[name] = cls.model_fields[name].default if value is None else word
        return spelled

    @property
    def given(self) -> dict[str, Value]:
        return self.model_dump(exclude_unset=True)

    def over(self, inherited: Mapping[str, Value]) -> Self:
        """With every option settled. One that the others leave no meaning is refused if given, and else dropped."""
        values = self.model_dump() | dict(inherited) | self.given
        for name, field in type(self).model_fields.items():
            extra: Any = field.json_schema_extra
            for other, allowed in extra["x-needs"].items():
                if values[name] != field.default and values[other] not in allowed:
                    if name in self.model_fields_set:
                        wanted = " or ".join(f"{other}={each}" for each in allowed)
                        raise InvalidInput(f"{name}={values[name]} needs {wanted}, and not {other}={values[other]}")
                    values[name] = field.default
        return self.model_validate(values)

    def described(self) -> list[dict[str, Any]]:
        """Each option with its value, for people and for forms."""
        described = []
        for name, schema in self.model_json_schema()["properties"].items():
            kind = schema.get("anyOf", [schema])[0]  # of one that may be null, the rest
            bounds = " and ".join(f"{words} {kind[bound]:,}" for bound, words in _BOUNDS.items() if bound in kind)
            choices = [kind["const"]] if "const" in kind else kind.get("enum")
            described.append(
                {key: schema[key] for key in ("title", "description", "default")}
                | {"name": name, "value": getattr(self, name), "type": kind["type"], "range": bounds or None}
                | {"choices": choices, "research": schema["x-research"], "needs": schema["x-needs"]}
            )
        return described


def option_name(given: str) -> str:
    return given.strip().lower().replace("-", "_")
