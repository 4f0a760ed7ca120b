"""The parts of a building. Each draws on the canvas's random numbers, so that no two of them are alike."""

import numpy as np

from iconoid.demo.canvas import Array, Canvas, Colour, arch, bright, gable, oval, ray, rectangle, shade

DARK = (34, 30, 36)
GOLD = (226, 180, 70)
IVORY = (238, 231, 214)


def masonry(c: Canvas, shape: Array, colour: Colour, stone: tuple[float, float], vary: float = 0.1) -> None:
    """Courses of stones, bricks or tiles of about the given width and height."""
    with c.inside(shape) as (left, y, right, top):
        c.fill(shape, shade(colour, 0.68))
        while y < top:
            height, x = stone[1] * c.rng.uniform(0.8, 1.25), left - c.rng.uniform(0, stone[0])
            while x < right:
                width = stone[0] * c.rng.uniform(0.55, 1.5)
                c.fill(rectangle(x + width / 2, y, width - 0.08, height - 0.08), colour, vary)
                x += width
            y += height


def carving(c: Canvas, shape: Array, ground: Colour, *inks: Colour, size: float = 0.4) -> None:
    """A panel of curls, leaves and bosses."""
    c.relief(shape, ground)
    with c.inside(shape) as (left, bottom, right, top):
        for _ in range(int((right - left) * (top - bottom) / size**2 / 2.5) + 1):
            x, y = c.rng.uniform((left, bottom), (right, top))
            ink, turn = inks[c.rng.integers(len(inks))], c.rng.uniform(0, 7)
            sweep = np.linspace(0, c.rng.uniform(-8, 8), 14)
            c.line(ray(x, y, np.linspace(size, size / 6, 14), turn + sweep), ink, size / 6)
            c.fill(ray(x, y, c.rng.uniform(0.15, 0.7, 6) * size, turn + np.arange(6)), ink, vary=0.12)


def window(c: Canvas, shape: Array, frame: Colour, pane: float = 0.55, stained: bool = False) -> None:
    with c.inside(shape) as (left, bottom, right, top):
        c.fill(shape, DARK)
        across, up = max(1, round((right - left) / pane)), max(1, round((top - bottom) / pane / 1.3))
        width, height = (right - left) / across, (top - bottom) / up
        for column, row in np.ndindex(across, up):
            plain = ((44, 58, 80), (52, 70, 92), (30, 38, 54), (140, 170, 198), (236, 200, 120))[c.rng.integers(5)]
            glass = rectangle(left + (column + 0.5) * width, bottom + row * height, width - 0.1, height - 0.1)
            c.fill(glass, bright(c.rng) if stained else plain, vary=0.2)
    c.line(shape + np.array([0.05, -0.1]), shade(frame, 0.45), 0.2, closed=True)
    c.line(shape, frame, 0.18, closed=True)


def portal(c: Canvas, shape: Array, stone: Colour, wood: Colour) -> None:
    """A studded door, deep in carved mouldings."""
    foot = np.array([(shape[:, 0].min() + shape[:, 0].max()) / 2, shape[:, 1].min()])
    carving(c, shape, stone, shade(stone, 0.45), shade(stone, 0.7), size=0.3)
    for scale, light in ((0.8, 0.5), (0.75, 1.05), (0.68, 0.3)):
        c.fill(foot + (shape - foot) * scale, shade(stone, light))
    door = foot + (shape - foot) * 0.62
    masonry(c, door, wood, (0.35, 1.2), vary=0.2)
    with c.inside(door) as (left, bottom, right, top):
        c.line([(foot[0], bottom), (foot[0], top)], DARK)
        for x, y in c.rng.uniform((left, bottom), (right, top), (12, 2)):
            c.relief(oval(x, y, 0.08), GOLD, 0.04)


def figure(c: Canvas, x: float, y: float, height: float, colour: Colour) -> None:
    """A robed statue in a pose of its own."""
    unit, lean = height / 8, c.rng.uniform(-0.06, 0.06) * height
    robe = gable(x, y, unit * c.rng.uniform(2, 3.2), 6.5 * unit, top=1.8 * unit)
    robe[2:, 0] += lean
    c.relief(robe, colour)
    for fold in c.rng.uniform((-0.7, 2.5, -1, 0), (0.7, 6, 1, 2), (5, 4)):
        c.line(fold.reshape(2, 2) * unit + (x, y), shade(colour, 0.55), unit / 7)
    for side, shoulder in zip((1, -1), robe[2:], strict=True):
        elbow = shoulder + unit * c.rng.uniform((0.1, -1.6), (0.9, -0.2)) * (side, 1)
        c.line([shoulder, elbow, elbow + unit * c.rng.uniform(-1.2, 1.5, 2)], shade(colour, 0.92), unit / 2)
    c.relief(oval(x + lean, y + 7.2 * unit, 0.6 * unit, 1.2), colour, 0.05)


def niche(c: Canvas, x: float, y: float, height: float, stone: Colour, statue: Colour = IVORY) -> None:
    c.relief(arch(x, y - 0.15, height * 0.55, height + 0.3), stone)
    c.fill(arch(x, y, height * 0.46, height), shade(stone, 0.3), vary=0.15)
    figure(c, x, y, height * c.rng.uniform(0.75, 0.9), statue)


def column(c: Canvas, x: float, y: float, width: float, height: float, stone: Colour) -> None:
    for offset, light in zip(np.linspace(-0.4, 0.4, 5), (0.9, 1.04, 0.98, 0.84, 0.66), strict=True):
        c.fill(rectangle(x + offset * width, y, width / 5, height), shade(stone, light), vary=0.02)
    c.relief(rectangle(x, y, width * 1.35, width * 0.35), stone)
    capital = gable(x, y + height - width * 0.8, width, width * 0.8, top=width * 1.6)
    carving(c, capital, stone, shade(stone, 0.45), size=0.25)


def shield(c: Canvas, x: float, y: float, size: float) -> None:
    outline = np.array([(0, 0), (0.35, 0.25), (0.45, 1), (-0.45, 1), (-0.35, 0.25)]) * size + (x, y)
    carving(c, outline, bright(c.rng), IVORY, GOLD, DARK, size=size / 4)
    c.line(outline, GOLD, size / 20, closed=True)


def flag(c: Canvas, x: float, y: float) -> None:
    c.line([(x, y), (x, y + 2.2)], DARK)
    c.fill([(x, y + 2.2), (x + c.rng.uniform(1.2, 2), y + c.rng.uniform(1.4, 2)), (x, y + 1.3)], bright(c.rng))


def clock(c: Canvas, x: float, y: float, radius: float) -> None:
    for scale, colour in ((1, GOLD), (0.94, IVORY), (0.66, GOLD)):
        c.relief(oval(x, y, radius * scale), colour, 0.06)
    carving(c, oval(x, y, radius * 0.62), (24, 52, 122), GOLD, (90, 150, 210), size=0.3)
    for hour in np.arange(12) * np.pi / 6:
        for stroke in range(c.rng.integers(1, 4)):
            angles = hour + 0.09 * (stroke - 1) + c.rng.normal(0, 0.03, 2)
            c.line(ray(x, y, [radius * 0.72, radius * 0.89], angles), DARK, 0.07)
    for length in (0.55, 0.85):
        c.line(ray(x, y, [-0.3, radius * length], c.rng.uniform(0, 7)), (190, 36, 30), 0.16)


def rose(c: Canvas, x: float, y: float, radius: float, stone: Colour) -> None:
    c.relief(oval(x, y, radius * 1.1), stone, 0.2)
    window(c, oval(x, y, radius), stone, pane=0.3, stained=True)
    for angle in np.arange(12) * np.pi / 6:
        c.line(ray(x, y, [radius * 0.2, radius * 0.62], angle), stone, 0.12)
        petal_x, petal_y = ray(x, y, radius * 0.77, angle + np.pi / 12)
        c.line(oval(petal_x, petal_y, radius * 0.2), stone, 0.12)
    c.line(oval(x, y, radius * 0.2), stone, 0.16)


def foliage(c: Canvas, x: float, y: float, spread: tuple[float, float], count: int, *colours: Colour) -> None:
    for leaf_x, leaf_y in c.rng.normal((x, y), spread, (count, 2)):
        c.fill(oval(leaf_x, leaf_y, c.rng.uniform(0.08, 0.2)), colours[c.rng.integers(len(colours))], vary=0.2)
