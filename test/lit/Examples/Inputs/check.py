"""Works out what an example should give, without Brook: `check.py EXAMPLE FILE`."""

import math
import random
import re
import sys
from pathlib import Path


def read_image(path, magic, width, height):
    data = Path(path).read_bytes()
    header = f"{magic}\n{width} {height}\n255\n".encode()
    assert data.startswith(header), data[:20]
    assert len(data) - len(header) == width * height * (1 if magic == "P5" else 3)
    return data[len(header) :]


def check_sobel(path, width, height, pixel):
    edges = read_image(path, "P5", width, height)
    for y in range(height):
        for x in range(width):
            (a, b, c), (d, _, f), (g, h, i) = (
                [
                    pixel(min(max(x + u, 0), width - 1), min(max(y + v, 0), height - 1))
                    for u in (-1, 0, 1)
                ]
                for v in (-1, 0, 1)
            )
            square = (c + 2 * f + i - a - 2 * d - g) ** 2 + (g + 2 * h + i - a - 2 * b - c) ** 2
            assert edges[y * width + x] == min(math.isqrt(square), 255), (x, y)


PHOTO = bytes(random.Random(1).choices(range(100, 190), k=37 * 23))


def write_photo(path):
    Path(path).write_bytes(b"P5\n# a comment\n37 23\n255\n" + PHOTO)


def photo_edges(path):
    check_sobel(path, 37, 23, lambda x, y: PHOTO[y * 37 + x])


def scene_edges(path):
    edges = read_image(path, "P5", 512, 384)
    assert edges[192 * 512 + 256] == 0, "inside the disc"
    assert edges[192 * 512 + 376] == 255, "the disc's rim"
    assert edges[32 * 512 + 64] == 4 * 30, "between two squares"


def mandelbrot(path):
    def colour(c):
        z = 0
        for step in range(1, 257):
            z = z * z + c
            if abs(z) > 16:
                time = step + 4 - math.log2(math.log2(abs(z) ** 2))
                return [
                    0.5 - 0.5 * math.cos(0.55 * math.sqrt(time) + p) for p in (-1.2, -0.9, -0.3)
                ]
        return [0, 0, 0]

    pixels = read_image(path, "P6", 640, 400)
    places = [(x, y) for y in range(0, 400, 9) for x in range(0, 640, 9)]
    wrong = 0
    for x, y in places:
        samples = [
            colour(complex(-2.6, -1.2) + 0.003 * complex(2 * x + u, 2 * y + v))
            for u in (0.5, 1.5)
            for v in (0.5, 1.5)
        ]
        got = pixels[3 * (y * 640 + x) :][:3]
        wrong += any(
            abs(sum(s) * 255 / 4 - g) > 2
            for s, g in zip(zip(*samples, strict=True), got, strict=True)
        )
    # On the set's edge, orbits in float and in double part ways.
    assert wrong < len(places) / 100, wrong


def particles(path):
    def noise(seed):
        for _ in range(2):
            seed = (seed ^ (seed >> 16)) * 0x45D9F3B % 2**32
        return (seed >> 8) / 2**24

    pixels = read_image(path, "P6", 640, 400)
    lit = {divmod(i, 640) for i in range(640 * 400) if any(pixels[3 * i : 3 * i + 3])}
    expected = set()
    for particle in range(200):
        x, drift = 20, 1 + 0.6 * noise(2 * particle)
        y, speed = 0, 7.2 + 1.4 * noise(2 * particle + 1)
        for _ in range(400):
            speed -= 0.1
            x, y = x + drift, y + speed
            if y < 0:
                y, speed = 0, speed * -0.7
            if x + 1 / 512 < 640:
                expected.add((math.floor(399 - y + 1 / 512), math.floor(x + 1 / 512)))
    # A position in float may fall on the other side of a pixel's edge.
    assert len(lit ^ expected) < len(expected) / 100, (len(lit ^ expected), len(expected))


def nbody(path):
    cloud = [[math.sin(k * i) for k in (1, 1.618, 2.718)] for i in range(512)]
    pairs = ((a, b) for i, a in enumerate(cloud) for b in cloud[:i])
    energy = -sum((math.dist(a, b) ** 2 + 0.01) ** -0.5 for a, b in pairs) / 512**2
    rows = re.findall(r"kinetic (\S+), potential \S+, total (\S+)", Path(path).read_text())
    kinetic, totals = zip(*([float(value) for value in row] for row in rows), strict=True)
    assert len(rows) == 3
    assert kinetic[0] == 0 and 0.001 < kinetic[1] < kinetic[2], kinetic
    assert all(abs(total - energy) < 3e-4 for total in totals), (totals, energy)


def halo(path):
    # The plate loses no heat at its sides, so the sums of its rows diffuse by themselves.
    rows = [sum(100 for x in range(96) if math.hypot(x - 40, y - 28) < 7.5) for y in range(64)]
    for _ in range(200):
        rows = [
            0.2 * (a + 3 * b + c)
            for a, b, c in zip([0, *rows[:-1]], rows, [*rows[1:], 0], strict=True)
        ]
    got = [float(line.split(":")[1]) for line in Path(path).read_text().splitlines()]
    assert all(math.isclose(a, b, rel_tol=1e-4) for a, b in zip(got, rows, strict=True))


globals()[sys.argv[1]](sys.argv[2])
