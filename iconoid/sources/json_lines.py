"""The rows of a JSONL manifest."""

import json
from collections.abc import Iterator, Sequence

from iconoid.errors import InvalidInput
from iconoid.sources.columns import Row, find_columns, pick_fields


def read_json_lines(lines: Sequence[str]) -> Iterator[Row]:
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if numbered and (numbered[0][1] == "{" or numbered[0][1].startswith("[")):
        raise InvalidInput("a JSONL manifest has one whole object on each line, with no list around them")
    for number, line in numbered:
        try:
            record = _record(line)
            yield Row(number, pick_fields(find_columns(list(record)), list(record.values())))
        except InvalidInput as error:
            yield Row(number, {}, str(error))


def _record(line: str) -> dict[str, object]:
    try:
        record = json.loads(line.removesuffix(","), strict=False)
    except json.JSONDecodeError as error:
        raise InvalidInput(f"the line is not valid JSON at column {error.colno}: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise InvalidInput("the line's JSON is nested too deeply, or has a number that is too long") from error
    if not isinstance(record, dict):
        raise InvalidInput('the line is not a JSON object, such as {"file": "a.jpg"}')
    return record
