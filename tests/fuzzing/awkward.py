"""Values that generators seldom hit on, and that programs often trip over."""

import random
import re

DENSE = "".join(map(chr, random.Random(0).sample(range(0x20000, 0x2A000), 999)))  # 4 KB that do not compress
TEXTS = (
    *("", " ", "\0", "a\0b", "\ud800", "\udc80x", "\ufffe", "\r\n", "\u202eقصر", "👨‍👩‍👧", "İß", "a" * 9000),
    *("..", "a/../b", "%", "%00", "'", '"', "{0}", "\\", "=1+1", "#N/A", "²", "٣", "nan", "-inf", "1e999", "9" * 5000),
)
NUMBERS = (0, -1, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 5e-324, float("nan"), float("inf"))
_MARKUP = (
    *("null", "true", "[]", "{}", "NaN", "\\u0000", "\\ud800", "0x" + "f" * 5000, ";", "|", "/", ","),
    *("[" * depth + "]" * depth for depth in (150, 900, 5000)),
    *("&#0;", "&#x1b;", "&e;", f"&#{'9' * 5000};", "<![", "<!--a-->", "<?a?>", "<a>" * 3000 + "</a>" * 3000),
)


def with_one_changed(value, choose):
    """A copy of some JSON in which one part is awkward. `choose` picks from a sequence."""
    if isinstance(value, dict) and value:
        name = choose(list(value))
        if choose(range(8)):
            return value | {name: with_one_changed(value[name], choose)}
        return value | {choose(TEXTS): value[name]}
    if isinstance(value, list) and value:
        place = choose(range(len(value)))
        return [*value[:place], with_one_changed(value[place], choose), *value[place + 1 :]]
    return choose(NUMBERS if type(value) in (int, float) else TEXTS)


def mangled(data, rng):
    """A file with a few words or marks dropped, moved, repeated or replaced."""
    parts = re.findall(rb"\w+|\W", data)
    for _ in range(rng.choice((1, 1, 2, 5))):
        start = rng.randrange(len(parts) + 1)
        span = slice(start, start + rng.choice((0, 1, 1, 1, 3, 10)))
        awkward = rng.choice((rng.choice(TEXTS), rng.choice(_MARKUP), str(rng.choice(NUMBERS))))
        parts[span] = rng.choice(
            (
                [],
                rng.sample(parts, min(2, len(parts))),
                parts[span] * rng.choice((2, 400)),
                [rng.randbytes(rng.choice((1, 2, 4)))],
                *[[awkward.encode(errors="surrogatepass")]] * 4,
            )
        )
    return b"".join(parts)
