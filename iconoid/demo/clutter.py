"""Photos of no landmark: every pairing of a subject and a backdrop is used at most once."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import cv2
import numpy as np

from iconoid.demo.camera import LANDSCAPE, PORTRAIT
from iconoid.demo.canvas import PIXELS_PER_METRE, Array, Canvas, Colour, bright, gable, oval, ray, rectangle, shade
from iconoid.demo.ornaments import DARK, GOLD, IVORY

Parts = list[tuple[Array, Colour]]  # shapes within about a unit circle, in the order to paint them


def _flower(rng: np.random.Generator) -> Parts:
    angles = np.linspace(0, 2 * np.pi, 120)
    petals = ray(0, 0, 0.4 + 0.6 * abs(np.sin(angles * rng.integers(5, 12) / 2)), angles)
    colour = bright(rng)
    stem = rectangle(0, -3, 0.08, 3), (60, 120, 50)
    return [stem, (petals, colour), (petals * 0.6, shade(colour, 1.4)), (oval(0, 0, 0.22), GOLD)]


def _balloon(rng: np.random.Generator) -> Parts:
    envelope = np.vstack([ray(0, 0.3, 0.8, np.linspace(-0.6, np.pi + 0.6, 24)), [(-0.15, -0.8), (0.15, -0.8)]])
    gores: Parts = [(envelope * (width, 1), bright(rng)) for width in np.linspace(1, 0.2, rng.integers(2, 6))]
    return [*gores, (rectangle(0, -1.1, 0.24, 0.2), (110, 74, 40))]


def _fish(rng: np.random.Generator) -> Parts:
    tall, fin = rng.uniform(0.3, 0.7), bright(rng)
    parts: Parts = [
        (np.array([(0.5, 0), (1.3, tall), (1.1, 0), (1.3, -tall)]), fin),
        (oval(0, 0, 0.85, tall), bright(rng)),
    ]
    parts += [(oval(x, 0, 0.06, tall * 11), fin) for x in rng.uniform(-0.3, 0.4, 3)]
    return [*parts, (oval(-0.55, 0.06, 0.09), IVORY), (oval(-0.56, 0.06, 0.04), DARK)]


def _boat(rng: np.random.Generator) -> Parts:
    mast = rng.uniform(0.9, 1.5)
    sails = np.array([(0, -0.4), (0.85, -0.4), (0, mast)]), np.array([(-0.08, -0.4), (-0.8, -0.4), (-0.08, mast * 0.7)])
    return [(gable(0, -0.8, 1.3, 0.3, top=2), bright(rng)), (sails[0], IVORY), (sails[1], bright(rng))]


def _lunch(rng: np.random.Generator) -> Parts:
    plate: Parts = [(oval(0, 0, 1), bright(rng)), (oval(0, 0, 0.9), IVORY), (oval(0, 0, 0.68), (222, 168, 84))]
    return plate + [(oval(x, y, rng.uniform(0.05, 0.14)), bright(rng)) for x, y in rng.uniform(-0.42, 0.42, (14, 2))]


def _butterfly(rng: np.random.Generator) -> Parts:
    wing: Parts = [
        (oval(0.5, y, radius * scale, 1.1), bright(rng))
        for y, radius in ((-0.4, rng.uniform(0.3, 0.45)), (0.3, 0.52))
        for scale in (1, rng.uniform(0.5, 0.85), 0.25)
    ]
    return [*wing, *[(shape * (-1, 1), colour) for shape, colour in wing], (oval(0, 0, 0.08, 8), DARK)]


def _cat(rng: np.random.Generator) -> Parts:
    fur = shade((200, 140, 80), rng.uniform(0.4, 1.2))
    parts: Parts = [(oval(0, -0.7, 0.62, 1.3), shade(fur, 0.85)), (oval(0, 0.3, 0.55, 0.85), fur)]
    for x in (-0.24, 0.24):
        parts += [(gable(x * 1.3, 0.55, 0.4, 0.5), fur), (oval(x, 0.36, 0.11), GOLD), (oval(x, 0.36, 0.03, 3), DARK)]
    return [*parts, (gable(0, 0.2, 0.14, -0.1), (230, 140, 150))]


def _fireworks(rng: np.random.Generator) -> Parts:
    colour = shade(bright(rng), 1.5)
    sparks = rng.uniform((0.5, 0), (1.2, 7), (60, 2))
    return [(ray(0, 0, [0.1, reach, reach], [angle, angle, angle + 0.03]), colour) for reach, angle in sparks]


def _hills(c: Canvas) -> None:
    colour, across = bright(c.rng), np.linspace(-8, 8, 30)
    for layer, height in enumerate(np.linspace(0.7, 0.2, 4) * c.height):
        ridge = np.column_stack([across, height + c.rng.normal(0, 0.35, 30).cumsum()])
        c.fill(np.vstack([ridge, [(8, 0), (-8, 0)]]), shade(colour, 0.9 - layer * 0.17))


def _stripes(c: Canvas) -> None:
    colour, edges = bright(c.rng), c.rng.uniform(0.04, 0.3, 40).cumsum()
    x, y = c.rng.uniform(-25, 25), -c.rng.uniform(6, 25)
    for start, end in pairwise(edges / 2):
        c.fill(ray(x, y, [0, 80, 80], [0, start, end]), colour, vary=0.25)


def _lights(c: Canvas) -> None:
    c.fill(rectangle(0, 0, 16, 16), colour := shade(bright(c.rng), 0.3))
    for x, y, radius in c.rng.uniform((-8, 0, 0.2), (8, 16, 1.2), (50, 3)):
        c.fill(oval(x, y, radius), shade(colour, 2), vary=0.3)


def _pebbles(c: Canvas) -> None:
    colour, size = shade((170, 160, 140), c.rng.uniform(0.6, 1.3)), c.rng.uniform(0.4, 1.2)
    for x, y in c.rng.uniform((-8, 0), (8, 16), (int(120 / size), 2)):
        c.fill(oval(x, y, size * c.rng.uniform(0.5, 1.3), c.rng.uniform(0.5, 1)), colour, vary=0.15)


def _waves(c: Canvas) -> None:
    colour, across = bright(c.rng), np.linspace(-8, 8, 60)
    for y in np.arange(0, 16, c.rng.uniform(0.5, 1.4)):
        crest = y + 0.3 * np.sin(across * c.rng.uniform(0.5, 2) + c.rng.uniform(0, 7))
        c.line(np.column_stack([across, crest]), shade(colour, c.rng.uniform(0.7, 1.3)), c.rng.uniform(0.1, 0.6))


SUBJECTS: dict[str, Callable[[np.random.Generator], Parts]] = {
    "flowers": _flower,
    "balloons": _balloon,
    "aquarium": _fish,
    "sailing": _boat,
    "lunch": _lunch,
    "butterfly": _butterfly,
    "cat": _cat,
    "fireworks": _fireworks,
}
BACKDROPS = (_hills, _stripes, _lights, _pebbles, _waves)


def draw_clutter(rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    """Each picture's subject, and its RGB pixels."""
    pairings = [(subject, backdrop) for subject in SUBJECTS for backdrop in BACKDROPS]
    for index in rng.permutation(len(pairings)):
        subject, backdrop = pairings[index]
        width, height = np.divide(PORTRAIT if rng.random() < 0.3 else LANDSCAPE, PIXELS_PER_METRE)
        c = Canvas(width, height, rng)
        c.fill(rectangle(0, -1, 18, 18), [channel / 2 + 110 for channel in bright(rng)])
        backdrop(c)
        # Turned, stretched and blurred anew each time, or embeddings would group the photos by their backdrop.
        warp = cv2.getRotationMatrix2D((240, 240), rng.uniform(0, 360), rng.uniform(0.6, 3))
        warp[0] *= rng.uniform(0.5, 2)
        turned = cv2.warpAffine(c.pixels, warp, c.size, borderMode=cv2.BORDER_REFLECT)
        c.pixels = cv2.blur(turned, rng.integers(1, 30, 2).tolist())
        count = rng.choice((1, 2, 3, 5, 9, 16))
        for _ in range(count):
            size, tilt = rng.uniform(3.5, 5.5) / count**0.45, rng.normal(0, 0.4)
            pose = ray(0, 0, [size * rng.uniform(0.8, 1.2), size], [tilt, tilt + np.pi / 2])
            place = rng.uniform((-0.38 * width, 0.2 * height), (0.38 * width, 0.8 * height))
            for shape, colour in SUBJECTS[subject](rng):
                c.fill(shape @ pose + place, colour)
        yield subject, cv2.cvtColor(c.pixels, cv2.COLOR_RGBA2RGB)
