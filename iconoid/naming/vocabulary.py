"""Which tags could be a name at all, and which are spellings of one another. It knows no places."""

import re
import unicodedata

MAX_WORDS = 8  # a longer title is a sentence

_BRANDS = (
    "apple canon casio dji eos finepix fuji fujifilm galaxy gopro hasselblad holga huawei ipad iphone iphoneography "
    "ixus kodak konica leica lomo lumix minolta nikkor nikon nokia olympus oneplus panasonic pentax pixel polaroid "
    "powershot coolpix cybershot rebel ricoh samsung sigma sony tamron tokina xiaomi zeiss"
)
_FILLER = (
    # gear and processing
    "alpha analog bw camera cameraphone corporation digital dslr ef efs film hdr ii iii iv is kit lens lightroom mark "
    "max mini mm panorama phone photoshop pro raw slr ultra usm xt xti xs xsi zoom blackandwhite "
    # files and folders
    "album albums backup copy dcim downloads edit edited export exports favorites favourites file files flickr folder "
    "geotagged image images img import imported instagram jpeg jpg misc new old originals photo photography photos "
    "pic pics picture pictures roll scan scans screenshot screenshots test unsorted untitled upload uploads "
    # occasions and dates
    "day days family friends holiday holidays honeymoon me night selfie sightseeing sunrise sunset tour tourism "
    "travel travels trip vacation weekend spring summer autumn fall winter christmas easter am pm "
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday "
    # what any landmark is
    "architecture building buildings city landmark landmarks landscape monument places sky view views "
    "a and at best by in my of on our the with"
)
_NO_NAME = frozenset(f"{_BRANDS} {_FILLER}".split())
_MODEL = re.compile(r"[a-z]{0,5}\d+[a-z\d]*")  # d90, 550d, 50mm, 3rd, img2041
_RUN_TOGETHER = re.compile(rf"(?:{_BRANDS.replace(' ', '|')})(?:[a-z]*\d\w*|(?:{_BRANDS.replace(' ', '|')})\w*)")
_NEVER = re.compile(
    r"""\.(?:jpe?g|png|webp|hei[cf]|avif|tiff?|dng|cr[23]|nef|arw)\b  # a file name
    | (?<![a-z])(?:dsc[fn]?|img|imgp|pxl|pict|cimg|dji|gopr|mvimg|sam)[\W_]*\d
    | (?<!\d)(?:19[5-9]|20[0-4])\d(?!\d)  # a year: an occasion, not a thing
    | \d{5} | \d[-/.]\d+[-/.]\d
    | \w:\w+= | ://  # machine tags and links""",
    re.VERBOSE | re.IGNORECASE,
)


def spelling_key(tag: str) -> str:
    """Equal for "Musée d'Orsay" and "museedorsay". Only Latin accents go: in other scripts a mark changes the word."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", tag).casefold())
    return "".join(character for character in bare if unicodedata.category(character)[0] in "LMN")


def could_be_name(tag: str) -> bool:
    """False for cameras, file names, dates, and phrases made only of words that fit any photo."""
    words = re.findall(r"[^\W_]+", tag.casefold())
    if _NEVER.search(tag) or len(words) > MAX_WORDS or _RUN_TOGETHER.fullmatch(spelling_key(tag)):
        return False
    short = 2 if tag.isascii() else 0  # two letters are a word in Japanese, but only a code in English
    return any(word not in _NO_NAME and len(word) > short and not _MODEL.fullmatch(word) for word in words)
