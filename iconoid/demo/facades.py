"""The town's architecture: each function paints one wall, and marks its details."""

import numpy as np
from numpy.random import Generator

from iconoid.demo.canvas import Canvas, arch, bright, gable, house, lancet, oval, rectangle, shade
from iconoid.demo.ornaments import (
    DARK,
    GOLD,
    IVORY,
    carving,
    clock,
    column,
    figure,
    flag,
    foliage,
    masonry,
    niche,
    portal,
    rose,
    shield,
    window,
)

OAK = (104, 64, 38)
COPPER = (84, 160, 140)
SANDSTONE = (216, 188, 138)
LEAVES = (58, 112, 52)


def clock_tower(rng: Generator) -> Canvas:
    c, brick = Canvas(14, 30, rng), (172, 72, 52)
    masonry(c, rectangle(0, 0, 14, 7), shade(brick, 0.9), (0.8, 0.36), vary=0.16)
    masonry(c, rectangle(0, 0, 8.4, 23), brick, (0.8, 0.36), vary=0.16)
    masonry(c, gable(0, 23, 9.6, 5, top=0.4), (62, 72, 92), (0.5, 0.45), vary=0.2)
    flag(c, 0, 27.7)
    window(c, lancet(0, 23.8, 1.2, 2), GOLD)
    for y, width in ((6.6, 14), (11.4, 8.9), (22.2, 9.6)):
        carving(c, rectangle(0, y, width, 0.8), IVORY, brick, DARK, size=0.3)
    for side in (-1, 1):
        window(c, arch(side * 5.6, 2, 1.4, 3.2), IVORY)
        figure(c, side * 5.9, 7.4, 2.8, COPPER)
    for x in (-2.6, 0, 2.6):
        shield(c, x, 8.2, 2.3)
        niche(c, x, 19.3, 2.5, IVORY, GOLD)
    carving(c, face := rectangle(0, 12.5, 6.4, 6.4), (30, 34, 48), GOLD)
    clock(c, 0, 15.7, 2.9)
    portal(c, door := arch(0, 0, 5, 6), IVORY, (30, 78, 60))
    c.mark("Clock", face)
    c.mark("Door", door)
    return c


def inn(rng: Generator) -> Canvas:
    c, timber = Canvas(21, 19, rng), (62, 40, 28)
    masonry(c, rectangle(7, 12, 1.5, 6), (150, 80, 60), (0.5, 0.3))
    masonry(c, gable(0, 11, 21, 5, top=16), (186, 96, 54), (0.5, 0.45), vary=0.17)
    masonry(c, rectangle(0, 0, 18, 4), (150, 144, 130), (0.9, 0.55), vary=0.18)
    for y, width in ((4, 19), (7.6, 20)):
        c.relief(rectangle(0, y, width, 3.6), timber, 0.3)
        for x in (np.arange(9) - 4) * width / 9:
            c.fill(panel := rectangle(x, y + 0.35, width / 9 - 0.35, 3), (244, 232, 200), vary=0.04)
            if rng.random() < 0.5:
                window(c, rectangle(x, y + 1.3, 1.3, 1.7), timber, pane=0.42)
                foliage(c, x, y + 1, (0.4, 0.16), 26, LEAVES, bright(rng))
                continue
            for corner in rng.permutation(4)[: rng.integers(2, 5)]:
                c.line([panel[corner], panel[corner - 1] / 2 + panel[corner - 2] / 2], timber, 0.2)
    carving(c, peak := gable(-3, 11.2, 11, 7.4), (244, 232, 200), (150, 50, 40), LEAVES, timber, size=0.55)
    c.line(peak, timber, 0.45, closed=True)
    window(c, oval(-3, 14, 1.1), timber)
    for x in (-6.6, -3.6, 6.4):
        window(c, rectangle(x, 1.1, 2.2, 2), (40, 96, 70))
    portal(c, arch(1.4, 0, 3.6, 3.9), (190, 176, 150), OAK)
    shield(c, 1.4, 4.3, 2.8)
    foliage(c, -8.4, 2.6, (0.5, 1.6), 200, LEAVES)
    c.mark("Painted gable", rectangle(-3, 11.2, 7, 5.5))
    c.mark("Sign", rectangle(1.4, 2.5, 5, 5))
    return c


def cathedral_front(rng: Generator) -> Canvas:
    c = Canvas(22, 26, rng)
    masonry(c, house(0, 0, 10, 18, roof=5), SANDSTONE, (1.2, 0.6))
    for x in (-7.8, 7.8):
        masonry(c, rectangle(x, 0, 6.4, 24), shade(SANDSTONE, 0.94), (1.2, 0.6))
        for offset in (-1.3, 1.3):
            window(c, lancet(x + offset, 16.6, 1.5, 5.4), SANDSTONE)
        for offset in np.linspace(-2.7, 2.7, 4):
            c.relief(gable(x + offset, 24, 1, 1.9), SANDSTONE)
        carving(c, rectangle(x, 22.9, 6.4, 1.1), SANDSTONE, OAK)
        window(c, lancet(x, 11.4, 2, 4.2), SANDSTONE, pane=0.4, stained=True)
        portal(c, lancet(x, 0, 4.2, 6.2), SANDSTONE, OAK)
    for x in np.linspace(-9.8, 9.8, 13):
        niche(c, x, 8, 2.6, SANDSTONE)
    rose(c, 0, 15, 3.6, SANDSTONE)
    figure(c, 0, 19.2, 2.6, GOLD)
    portal(c, door := lancet(0, 0, 6.6, 7.7), SANDSTONE, (140, 36, 34))
    c.mark("Rose window", oval(0, 15, 3.9))
    c.mark("West portal", door)
    return c


def cathedral_side(rng: Generator) -> Canvas:
    """Its left edge meets the front's right edge, so the tower is as high on both."""
    c, stone = Canvas(30, 26, rng), (176, 160, 134)
    masonry(c, gable(2, 12.5, 26, 5.5, top=21), COPPER, (0.7, 1.8))
    masonry(c, rectangle(0, 0, 30, 12.5), stone, (0.9, 0.5), vary=0.15)
    masonry(c, rectangle(-12, 0, 6, 24), shade(SANDSTONE, 0.84), (1.2, 0.6))
    c.relief(gable(3, 17.8, 1.8, 7.5), COPPER)
    carving(c, rectangle(3, 11.5, 24, 1), stone, DARK, IVORY)
    for x in (-6.6, -1.8, 3, 7.8, 12.6):
        window(c, lancet(x, 6.6 if x == 3 else 3.4, 2.7, 4.5 if x == 3 else 7.4), IVORY, pane=0.45, stained=True)
        masonry(c, gable(x - 2.4, 0, 1.3, 13, top=0.8), SANDSTONE, (0.9, 0.7))
        figure(c, x - 2.4, 13, 2.4, IVORY)
    window(c, oval(-12, 20, 1.7), SANDSTONE)
    carving(c, mosaic := arch(-12, 9, 4.4, 7), (36, 62, 132), GOLD, (110, 160, 210))
    figure(c, -12, 9.3, 5.6, IVORY)
    portal(c, door := arch(3, 0, 4.6, 5.8), IVORY, (44, 60, 100))
    foliage(c, -12, 2.2, (1.2, 1.4), 300, LEAVES, (150, 60, 40))
    c.mark("Mosaic", mosaic)
    c.mark("South porch", door)
    return c


def domed_hall(rng: Generator) -> Canvas:
    c, blue, turquoise = Canvas(26, 23, rng), (28, 66, 150), (44, 172, 186)
    c.line([(0, 20), (0, 22.6)], GOLD, 0.25)
    carving(c, dome := oval(0, 15.4, 6, 0.95), turquoise, blue, IVORY, GOLD, size=0.75)
    carving(c, rectangle(0, 9, 10.6, 4), blue, IVORY, size=0.5)
    masonry(c, rectangle(0, 0, 23, 9), (232, 214, 184), (0.7, 0.4), vary=0.06)
    for side in (-1, 1):
        c.relief(oval(side * 11.7, 15.6, 1.15, 1.2), GOLD)
        masonry(c, gable(side * 11.7, 0, 2.4, 15, top=1.7), turquoise, (0.5, 0.5), vary=0.25)
        carving(c, rectangle(side * 11.7, 13.4, 2.5, 1.4), IVORY, blue)
        for x, y in np.ndindex(2, 2):
            carving(c, rectangle(side * (5.8 + 3 * x), 0.6 + 4.2 * y, 2.6, 3.7), IVORY, blue, turquoise, size=0.3)
            window(c, lancet(side * (5.8 + 3 * x), 0.9 + 4.2 * y, 1.4, 2.7), GOLD, pane=0.35)
    carving(c, rectangle(0, 0, 8, 10.6), blue, GOLD, turquoise, IVORY, size=0.5)
    portal(c, door := lancet(0, 0, 5.4, 8.4), IVORY, OAK)
    c.mark("Tiled dome", dome[:17])
    c.mark("Entrance", door)
    return c


def museum(rng: Generator) -> Canvas:
    c, marble = Canvas(30, 19, rng), (232, 228, 222)
    masonry(c, rectangle(0, 0, 30, 11), (204, 200, 196), (1.7, 0.75), vary=0.07)
    masonry(c, rectangle(0, 1.5, 20, 9), (104, 62, 62), (1.7, 0.75))
    for step in range(4):
        c.relief(rectangle(0, step * 0.4, 25 - step, 0.36), marble)
    for side in (-1, 1):
        niche(c, side * 12.7, 3.4, 4.8, marble, COPPER)
        carving(c, rectangle(side * 12.7, 9.4, 4.6, 1.6), marble, (110, 108, 112))
        figure(c, side * 13.6, 11, 3, marble)
        for x in (3.9, 7.6):
            carving(c, rectangle(side * x, rng.uniform(3, 4.5), 1.9, 5), bright(rng), IVORY, DARK, size=0.7)
    portal(c, rectangle(0, 1.6, 3.6, 6.6), marble, (70, 90, 76))
    for x in (-9.5, -5.8, -2.1, 2.1, 5.8, 9.5):
        column(c, x, 1.6, 1.25, 8.8, marble)
    carving(c, rectangle(0, 10.4, 21.4, 1.5), marble, (100, 98, 106), GOLD, size=0.5)
    c.fill(pediment := gable(0, 12, 22, 4.6), (50, 78, 120))
    for x in np.linspace(-7.2, 7.2, 11):
        figure(c, x, 12.1, 4 - abs(x) * 0.41, marble)
    c.line(pediment, marble, 0.4, closed=True)
    figure(c, 0, 16.6, 2.3, GOLD)
    c.mark("Pediment", rectangle(0, 10.4, 9, 6))
    c.mark("Bronze statue", rectangle(12.7, 3, 4, 6))
    return c


def city_gate(rng: Generator) -> Canvas:
    c, stone = Canvas(26, 22, rng), (128, 128, 122)
    for x in np.linspace(-4, 4, 5):
        c.relief(rectangle(x, 12.9, 1.2, 1.3), stone)
    masonry(c, rectangle(0, 0, 14, 13), shade(stone, 1.15), (1.1, 0.7), vary=0.2)
    for x, height in ((-9, 14.5), (9, 12.5)):
        masonry(c, gable(x, 0, 8, height, top=6.6), stone, (1.1, 0.7), vary=0.22)
        masonry(c, gable(x, height, 8, 5.4), (150, 52, 44), (0.5, 0.4), vary=0.15)
        flag(c, x, height + 5.1)
        for y in np.arange(3, height - 2, 3.4):
            window(c, arch(x + rng.uniform(-1.8, 1.8), y, 0.8, 1.9), (190, 184, 168), pane=0.8)
    masonry(c, gateway := arch(0, 0, 8, 8), (206, 196, 170), (0.8, 0.8), vary=0.15)
    with c.inside(opening := arch(0, 0, 6, 7)):
        c.fill(opening, DARK)
        for bar in np.arange(0, 6, 0.7):
            c.line([(bar - 2.8, rng.uniform(2.6, 3.4)), (bar - 2.8, 7)], OAK, 0.16)
            c.line([(-3, 3.7 + bar), (3, 3.7 + bar)], OAK, 0.12)
    shield(c, 0, 8.6, 3.7)
    for side in (-1, 1):
        figure(c, side * 3.2, 8.5, 3.6, GOLD)
    foliage(c, 10, 2.4, (1, 1.8), 350, LEAVES)
    c.mark("Coat of arms", rectangle(0, 8.2, 8, 4.6))
    c.mark("Portcullis", gateway)
    return c


def lighthouse(rng: Generator) -> Canvas:
    c = Canvas(16, 26, rng)
    masonry(c, rectangle(3, 0, 9, 4), IVORY, (0.9, 0.5))
    masonry(c, gable(3, 4, 10, 2.4, top=7), (60, 64, 70), (0.6, 0.4))
    for band in range(5):
        drum = gable(-3, band * 4, 7.5 - band * 0.7, 4, top=6.8 - band * 0.7)
        masonry(c, drum, (200, 44, 40) if band % 2 else IVORY, (0.9, 0.5), vary=0.06)
        window(c, oval(-3 + rng.uniform(-1, 1), band * 4 + 2, 0.6), DARK)
    c.relief(oval(-3, 23.2, 1.8), DARK)
    window(c, lantern := rectangle(-3, 20.4, 3.4, 2.8), IVORY)
    c.relief(rectangle(-3, 20, 5.6, 0.4), DARK)
    portal(c, door := rectangle(4, 0, 2.6, 3.4), IVORY, (40, 80, 150))
    c.mark("Lantern", lantern)
    c.mark("Door", door)
    return c


def pagoda(rng: Generator) -> Canvas:
    c = Canvas(20, 25, rng)
    c.line([(0, 20), (0, 24.6)], GOLD, 0.3)
    for storey in range(4):
        y, width = storey * 5.3, 13 - storey * 2.4
        carving(c, rectangle(0, y, width, 3.8), (170, 36, 30), GOLD, size=0.5)
        for x in (-width / 3, 0, width / 3):
            window(c, oval(x, y + 1.7, width / 12), DARK, pane=0.35)
        eave = np.array([(2.6, 3.2), (3.4, 4.3), (1, 4.3), (-1.2, 5.4)]) + np.array([width / 2, y])
        masonry(c, np.vstack([eave, eave[::-1] * (-1, 1)]), (44, 84, 70), (0.35, 0.7), vary=0.2)
    c.mark("Ground floor", rectangle(0, 0, 8, 5))
    c.mark("Spire", rectangle(0, 19, 6, 6))
    return c
