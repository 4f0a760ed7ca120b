"""What an admin can say of a landmark. The API, the command line and spreadsheets all check it here."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from iconoid import limits
from iconoid.catalog.languages import language_tag
from iconoid.errors import InvalidInput
from iconoid.geo import position_from
from iconoid.sources.text import clean_text
from iconoid.validation import validated

LANGUAGES = 500  # in one edit; Wikipedia has about 350


def checked_text(text: str) -> str:
    if not 0 < len(text := clean_text(text)) <= limits.TEXT_LENGTH:
        raise InvalidInput(f"a name, a tag or an id has 1 to {limits.TEXT_LENGTH} characters; null removes it")
    return text


Text = Annotated[str, AfterValidator(checked_text)]
Language = Annotated[str, AfterValidator(language_tag)]


class Coordinates(BaseModel):
    model_config = ConfigDict(extra="forbid")

    latitude: float = Field(examples=[51.7534])
    longitude: float = Field(examples=[-1.254])


class LandmarkFields(BaseModel):
    """A field that is left out keeps its value."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"name": "Radcliffe Camera"}]})

    name: Text | None = Field(default=None, description="Null leaves it without a name.")
    names: dict[Language, Text | None] = Field(
        default={}, max_length=LANGUAGES, description="By language. Null removes one, and the others stay."
    )
    location: Coordinates | None = Field(default=None, description="Null leaves it without one.")
    tags: list[Text] = Field(default=[], max_length=limits.TAGS)
    cover: str | None = Field(default=None, description="The id of one of its photos. Null for its first Iconoid.")
    external_id: Text | None = Field(default=None, description="Your own id for it, which answers carry.")
    # Wikidata fails a whole request for an id past 32 bits.
    wikidata: str | None = Field(default=None, pattern="^Q[1-9][0-9]{0,8}$", description="Null: never link it.")
    hidden: bool = Field(default=False, description="A hidden landmark is never an answer.")
    approved: bool = Field(default=False, description="Releases a landmark that is held.")

    def stated(self) -> dict[str, Any]:
        """As the log keeps them, but for the cover, which is still a photo's id."""
        fields = self.model_dump(include=self.model_fields_set & LandmarkFields.model_fields.keys())
        if "location" in fields:
            point = fields.pop("location")
            fields["position"] = point and position_from(**point)
        return fields


def parse_landmark_fields(values: Mapping[str, object]) -> LandmarkFields:
    return validated(LandmarkFields, values, "field")
