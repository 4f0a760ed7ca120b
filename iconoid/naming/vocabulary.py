"""Which words can be part of a name, and which texts are spellings of one another. It knows no places."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BRANDS = (
    "apple canon casio dji eos finepix fuji fujifilm galaxy gopro hasselblad holga huawei ipad iphone iphoneography "
    "ixus kodak konica leica lomo lumix minolta nikkor nikon nokia olympus oneplus panasonic pentax pixel polaroid "
    "powershot coolpix cybershot rebel ricoh samsung sigma sony tamron tokina xiaomi zeiss"
)
_GEAR = (
    "adobe alpha analog bw camera cameraphone corporation digital dslr ef efs film hdr ii iii iv is kit lens lightroom "
    "mark max mini mm panorama phone photoshop pro raw slr ultra usm xt xti xs xsi zoom blackandwhite black white "
    "darktable digikam picasa shotwell hipstamatic iphoto instagram instagramapp squareformat"
)
_FILES = (
    "album albums backup copy dcim downloads edit edited export exported exports favorites favourites file files "
    "flickr folder foto fotos geotagged image images img import imported jpeg jpg misc new old originals photo "
    "photography photos pic pics picture pictures roll scan scans screenshot screenshots test unsorted untitled "
    "upload uploads cropped geograph panoramio photograph photographs retouched unsplash wlm"
)
_DATES = (
    "day days night sunrise sunset spring summer autumn fall winter christmas easter am pm "
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday"
)
_ANY_LANDMARK = (
    "architecture building buildings city landmark landmarks landscape monument places sky view views "
    "detail details interior exterior best family friends me my our selfie"
)
OCCASIONS = _words(
    "holiday holidays honeymoon sightseeing tour tourism travel travels trip vacation weekend "
    "urlaub reise vacances vacaciones viaje vacanze viaggio férias viagem vakantie 旅行 旅游 여행 отпуск رحلة"
)
# Small words of the languages that photos are most often titled in. No name ends with one.
ARTICLES = _words("a an the el il la le les lo los las l der die das het")
JOINERS = ARTICLES | _words(
    "of to and de del della dell delle dei degli di da do dos du des d al e et y und von van の"
)
WITHIN = _words("in near en à im nel nella em bei في в")  # what follows is the surroundings
BESIDE = _words("at from on with by inside outside behind towards desde con avec vom mit")  # may be the thing
DEPICTIONS = _words("diagram drawing engraving lithograph map plan postcard sketch")  # of a landmark, not parts of it
PROSE = _words(  # where a caption goes on from its subject
    "is are was were has have as that which seen viewed looking showing shows depicting depicts before after during "
    "circa ist sind wurde um est sont vu è es visto"
)
SMALL_WORDS = JOINERS | WITHIN | BESIDE
FRAMINGS = _words(  # "… of" a thing
    "view views detail details part top front side interior interiors exterior facade façade panorama panoramics "
    "photo photos photograph photographs picture pictures images vue vista"
)

_NO_NAME = _words(f"{_BRANDS} {_GEAR} {_FILES} {_DATES} {_ANY_LANDMARK}") | OCCASIONS | SMALL_WORDS
_BRAND = f"(?:{_BRANDS.replace(' ', '|')})"
_CAMERA = re.compile(rf"{_BRAND}(?:[a-z]*\d\w*|{_BRAND}\w*)")  # nikond90, canoneos
_WITHHELD_ROOT = re.compile(
    r"people|person(?:s|e|en|nes|as)?|pessoas|faces?|family|friends|who|люди|人物|darktable|_digikam_internal_tags_",
    re.IGNORECASE,
)
_INTERNAL = re.compile(
    rf"""\w:\w+= | :// | \w\|\w  # machine tags, links, and apps' keyword trees
    | ^(?:{_WITHHELD_ROOT.pattern})\s*[/|\\:>]""",
    re.VERBOSE | re.IGNORECASE,
)
# Wikimedia Commons hides most categories that are about the file and not what it shows, but not all.
_MAINTENANCE = re.compile(
    r"""^(?:\S+\ )?(?:files|images|media|pages|photos|photographs|pictures|uploads)
        \ (?:by|from|with|without|for|in|taken|uploaded|reviewed|contributed|needing|requiring|lacking|missing)\b
    | ^(?:taken|uploaded|created|scanned|supported)\ (?:with|by|via|on)\b
    | ^(?:featured|quality|valued|retouched)\ (?:images|pictures)\b | ^(?:uncategori[sz]ed|unidentified)\b
    | ^(?:cc-|pd[-\ ]|gfdl|licen[cs]e\ migration|self-published|user:|personality\ rights|fop-)
    | wiki\ loves | wikidata | wikimedia | with\ known\ ids | to\ be\ (?:checked|categori[sz]ed)""",
    re.VERBOSE | re.IGNORECASE,
)
_LATIN_ACCENT = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_ARABIC_ORNAMENT = re.compile("[\u064b-\u0655\u0670\u0640]")  # optional vowels, hamza and stretching


def spelling_key(text: str) -> str:
    """Equal for "Musée d'Orsay" and "museedorsay". Marks that change a word, as in Japanese or Hindi, stay."""
    if text.isascii():
        return "".join(filter(str.isalnum, text)).lower()
    bare = _ARABIC_ORNAMENT.sub("", _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))
    bare = bare.replace("œ", "oe").replace("æ", "ae")  # Unicode does not take these apart
    return "".join(character for character in bare if unicodedata.category(character)[0] in "LMN")


@lru_cache(maxsize=1 << 16)
def is_telling(word: str) -> bool:
    """False for a word that fits any photo. A name needs one that is telling."""
    short = 2 if word.isascii() else 0  # two letters are a word in Japanese, but only a code in English
    return len(word) > short and word.casefold() not in _NO_NAME and not any(map(str.isdigit, word))


def is_camera(key: str) -> bool:
    return bool(_CAMERA.fullmatch(key))


def is_withheld_root(level: str) -> bool:
    """Whether a keyword tree that starts so holds people's names, or an app's own words."""
    return bool(_WITHHELD_ROOT.fullmatch(level))


def is_maintenance(category: str) -> bool:
    """About a file's licence, source or state: "Self-published work", "Images from Wiki Loves Monuments 2018"."""
    return bool(_MAINTENANCE.search(category))


def is_internal(tag: str) -> bool:
    """Written by an app, or filed under people."""
    return bool(_INTERNAL.search(tag))
