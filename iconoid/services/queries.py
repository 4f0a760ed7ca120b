"""What a query may ask for, wherever it comes from: a route, the command line or a batch job."""

from pydantic import BaseModel, Field, field_validator

from iconoid.catalog.languages import language_tag, wanted_languages
from iconoid.errors import IconoidError, InvalidInput, TooLarge
from iconoid.fetch import fetch
from iconoid.geo import Position, position_from
from iconoid.services.recognizing import Answers, Recognition
from iconoid.settings import Settings
from iconoid.sources.embedded import read_embedded
from iconoid.vision.picture import Picture, embedded_thumbnail

DOWNLOAD_SECONDS = 30
DOWNLOAD_BYTES = 50 * 2**20  # many downloads are in memory at once
_SURE = 0.98  # from which an answer on a HEIC's thumbnail spares decoding the picture, which costs several queries


class AnswerOptions(BaseModel):
    limit: int | None = Field(None, ge=1, description="At most this many landmarks. By default, all.")
    min_score: float | None = Field(None, ge=0, le=1, description="The least score of an answer. By default, 0.9.")
    language: str | None = Field(None, description="Of the names, where a landmark has one in it.", examples=["de"])
    use_exif: bool = Field(True, description="False ignores the position in the photo's own metadata.")

    @field_validator("language")
    @classmethod
    def _well_formed(cls, language: str | None) -> str | None:
        return language and language_tag(language)


class Query(AnswerOptions):
    latitude: float | None = Field(None, description="Where the photo was taken. 0, 0 means nowhere.")
    longitude: float | None = None
    accuracy: float = Field(0, ge=0, allow_inf_nan=False, description="Of the position, in metres.")

    def position(self) -> Position | None:
        return position_from(self.latitude, self.longitude)


def answer(
    recognition: Recognition, collection: str, data: bytes, query: Query, accept_language: str | None = None
) -> Answers:
    position = query.position() or (read_embedded(data).position if query.use_exif else None)
    languages = wanted_languages(query.language, accept_language)

    def look_at(picture: Picture | bytes) -> Answers:
        limit, least = query.limit, query.min_score
        return recognition.recognize(
            collection, picture, position, query.accuracy, limit=limit, min_score=least, languages=languages
        )

    if thumbnail := embedded_thumbnail(data):
        answers = look_at(thumbnail)
        if answers.found and all(each.sighting.score >= _SURE for each in answers.found):
            return answers
    return look_at(data)


def download(settings: Settings, url: str) -> bytes:
    """A failure is the query's fault: another server's 404 or 503 must not pass for ours."""
    try:
        return fetch(url, settings.fetch_hosts, DOWNLOAD_SECONDS, DOWNLOAD_BYTES)
    except IconoidError as error:
        kind = TooLarge if isinstance(error, TooLarge) else InvalidInput
        raise kind(f"the picture could not be downloaded: {error}") from error
