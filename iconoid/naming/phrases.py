"""Titles and descriptions to the phrases in them that could be a name."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from iconoid.naming import vocabulary
from iconoid.naming.vocabulary import ARTICLES, BESIDE, JOINERS, OCCASIONS, SMALL_WORDS, WITHIN, spelling_key

MAX_WORDS = 8  # a longer phrase is a sentence
MAX_LETTERS = 64  # and so is this, in a script without spaces
MAX_TEXT = 300  # characters read of a title


class Role(Enum):
    SUBJECT = auto()  # opens a title
    ASIDE = auto()  # comes later
    SETTING = auto()  # "…, Trento", "… in Trento", "Trento 2019": where the photo was taken
    TAG = auto()


class Phrase(NamedTuple):
    key: str  # equal for its spellings
    text: str
    role: Role


# `\w` lacks the marks that Indic scripts, Thai and Arabic write their vowels with.
_MARKS = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
_KANA = "\u3041-\u3096"  # hiragana: the particles between Japanese words
_WORD = re.compile(rf"[{_KANA}]+|(?:[^\W_{_KANA}]|[{_MARKS}\u200c])+(?:['’]s\b)?")
_PARTICLE = re.compile(f"[{_KANA}]+")
_GAP = re.compile(r"[ _]*|[-'’・·]|['’] | & ")  # between two words of one clause
_ABBREVIATION = 3  # letters at most before a full stop that ends no sentence: "St. Mark"
_NOISE = re.compile(
    r"""<[^>]*> | \S+://\S+ | \S+@\S+ | (?<!\S)[\w.]+\.(?:com|org|net)\b\S*
    | (?:^[^\s,]*)?\.(?:jpe?g|png|webp|hei[cf]|avif|tiff?|dng|cr[23]|nef|arw)\b  # "Salt Gate.jpg" keeps its words
    | (?<![a-z])(?:dsc[fn]?|img|imgp|pxl|pict|cimg|dji|gopr|mvimg|sam)[\W_]*\d+""",
    re.VERBOSE | re.IGNORECASE,
)
# With the marks that dress them, which would pass for a word, or for the start of the next.
_EMOJI = re.compile(r"(?:[\u2600-\u27bf\u2b00-\u2bff\u20e3\ufe0e\ufe0f\U0001f000-\U0001faff]\u200d?)+")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+ | (?<!\d)(?:19[5-9]|20[0-4])\d(?!\d) | \d{5}", re.VERBOSE)


class Word(NamedTuple):
    text: str
    folded: str
    start: int
    end: int


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def whole_phrase(tag: str) -> Phrase | None:
    """As it stands, or not at all."""
    words = words_of(tag := _EMOJI.sub(" ", tag))
    if _NOISE.search(tag) or _DATE.search(tag) or _is_occasion(words):
        return None
    return _phrase(" ".join(tag.replace("_", " ").split()), words, Role.TAG)


def opening_clause(text: str) -> list[Word]:
    """Up to the first punctuation or date."""
    return next(_clauses(_DATE.split(text[:MAX_TEXT])[0]), (False, []))[1]


def text_phrases(text: str) -> tuple[Phrase, ...]:
    """Each clause, its parts between prepositions, and the runs of capitalised words in those."""
    text = _NOISE.sub(";", " ".join(_EMOJI.sub(";", text[:MAX_TEXT]).split()))
    dated = bool(_DATE.search(text))
    text = _DATE.sub(";", text) if dated else text
    found: dict[str, Phrase] = {}
    previous = 0  # words in the clause before
    for after_comma, clause in _clauses(text):
        # "Duomo, Trento" goes from the thing to the town, and "Paris, Eiffel Tower" the other way.
        widens = after_comma and (len(clause) == 1 or previous > 1)
        opening = Role.SUBJECT if not found else Role.SETTING if widens else Role.ASIDE
        previous = len(clause)
        if (dated and len(clause) == 1) or _is_occasion([word.text for word in clause]):
            opening, clause = Role.SETTING, [word for word in clause if word.folded not in OCCASIONS]
        for role, span in _spans(clause, opening):
            written = text[span[0].start : span[-1].end].replace("_", " ")
            phrase = _phrase(written, [word.text for word in span], role)
            if phrase and not _is_occasion(words_of(written)):
                found.setdefault(phrase.key, phrase)
    return tuple(found.values())


def _phrase(text: str, words: list[str], role: Role) -> Phrase | None:
    if len(words) > MAX_WORDS or not any(map(vocabulary.is_telling, words)):
        return None
    key = spelling_key(text)
    return Phrase(key, text, role) if 0 < len(key) <= MAX_LETTERS and not vocabulary.is_camera(key) else None


def _is_occasion(words: list[str]) -> bool:
    """ "Rome trip" is one, "Tour Eiffel" is not."""
    return bool(words) and words[-1].casefold() in OCCASIONS


def _clauses(text: str) -> Iterator[tuple[bool, list[Word]]]:
    """The words between punctuation and codes ("P1030417"), and whether a comma led to them."""
    clause: list[Word] = []
    after_comma = False
    for match in _WORD.finditer(text):
        word = Word(match[0], match[0].casefold(), *match.span())
        is_code = not word.text.isalpha() and len(word.text) > 3 and any(map(str.isdigit, word.text))
        if clause:
            gap = text[clause[-1].end : word.start]
            abbreviated = gap in (".", ". ") and len(clause[-1].text) <= _ABBREVIATION
            if is_code or not (gap == " " or abbreviated or _GAP.fullmatch(gap)):
                yield after_comma, clause
                clause, after_comma = [], any(comma in gap for comma in ",،、，")
        if not is_code:
            clause.append(word)
    if clause:
        yield after_comma, clause


def _spans(clause: list[Word], role: Role) -> Iterator[tuple[Role, list[Word]]]:
    parts: list[tuple[Role, list[Word]]] = [(role, [])]
    for word in clause:
        if word.folded in WITHIN:
            parts.append((Role.SETTING, []))
        elif word.folded in BESIDE or _PARTICLE.fullmatch(word.text):
            parts.append((Role.ASIDE, []))
        else:
            parts[-1][1].append(word)
    for part_role, part in parts:
        if bare := trimmed(part):
            yield part_role, bare
            lesser = Role.SETTING if part_role is Role.SETTING else Role.ASIDE
            if len(part) > len(bare) and part[-1].text.isdigit() and not part[-1].text.startswith("0"):
                yield lesser, part[part.index(bare[0]) :]  # "Pier 39"; owners will not agree on a mere counter
            for proper, run in groupby(bare, lambda word: not word.text.islower() or word.folded in JOINERS):
                if proper and (inner := trimmed(list(run))) and len(inner) < len(bare):
                    yield lesser, inner
    if len(parts) > 1 and len(whole := trimmed(clause)) > 1 and parts[0][1]:
        yield Role.ASIDE if role is Role.SUBJECT else role, whole  # "Church on Spilled Blood"


def trimmed(words: list[Word]) -> list[Word]:
    """Without counters and small words at its ends, or "View of" before it. "La Scala" keeps its article."""
    start, end = 0, len(words)
    while start < end and (words[end - 1].folded in SMALL_WORDS or words[end - 1].text.isdigit()):
        end -= 1
    while start < end:
        word = words[start]
        own_article = word.folded in ARTICLES - {"a", "an", "the"} and word.text.istitle()
        if (word.folded in SMALL_WORDS and not own_article) or word.text.isdigit():
            start += 1
        elif word.folded in vocabulary.FRAMINGS and start + 1 < end and words[start + 1].folded in JOINERS:
            start += 2
        else:
            break
    return words[start:end]
