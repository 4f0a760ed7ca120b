import io
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor, wait

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from iconoid import limits
from iconoid.errors import TooLarge, UnreadablePicture
from iconoid.vision.memory import room_for
from iconoid.vision.picture import decode, embedded_thumbnail, open_image
from iconoid.vision.scans import coarse_scans

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.*")
FORMATS = {
    "JPEG": "image/jpeg",
    "PNG": "image/png",
    "WEBP": "image/webp",
    "HEIF": "image/heic",
    "AVIF": "image/avif",
    "TIFF": "image/tiff",
}
WHOLE = 10**9


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def quadrants(width=128, height=64):
    colours = np.array([[[250, 0, 0], [0, 250, 0]], [[0, 0, 250], [250, 250, 250]]], np.uint8)
    return Image.fromarray(colours).resize((width, height), Image.Resampling.NEAREST)


def noise():
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 96, 3), dtype=np.uint8))


def difference(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


def png_that_claims(width, height):
    data = bytearray(saved(quadrants(), "PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_orientation_is_applied_exactly_once(format, orientation):
    stored = quadrants()
    stored.getexif()[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(stored)
    picture = decode(saved(stored, format, exif=stored.getexif().tobytes()), 128 * 64 // 4)
    assert (picture.width, picture.height, picture.media_type) == (*upright.size, FORMATS[format])
    assert difference(picture.pixels, upright.reduce(2)) < 12


@pytest.mark.parametrize(
    ("size", "area", "shape"),
    [
        ((1600, 1200), 30_000, (150, 200, 3)),
        ((1001, 751), 30_000, (150, 200, 3)),
        ((40, 30), 30_000, (30, 40, 3)),
        ((1, 1), 30_000, (1, 1, 3)),
        ((20_000, 1), 100, (1, 100, 3)),
    ],
)
def test_a_picture_is_reduced_to_the_area_and_never_enlarged(size, area, shape):
    picture = decode(saved(quadrants(*size), "JPEG"), area)
    assert (picture.pixels.shape, picture.pixels.dtype) == (shape, np.uint8)
    assert (picture.width, picture.height) == size


@pytest.mark.parametrize("mode", ["1", "P", "L", "RGB"])
def test_fine_stripes_average_to_grey(mode):
    stripes = Image.fromarray(np.tile(np.array([0, 255], np.uint8), (300, 150))).convert(mode)
    assert difference(decode(saved(stripes, "PNG"), 43 * 43).pixels, 127) < 8


@pytest.mark.parametrize(("mode", "format"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("LAB", "TIFF")])
def test_other_colour_modes_keep_their_colours(mode, format):
    assert difference(decode(saved(quadrants().convert(mode), format), WHOLE).pixels, quadrants()) < 8


@pytest.mark.parametrize(
    ("dtype", "white", "format"),
    [
        ("u1", 255, "PNG"),
        ("<u2", 65535, "PNG"),
        (">u2", 65535, "TIFF"),
        ("<i4", 2**30, "TIFF"),
        ("<f4", 1, "TIFF"),
    ],
)
def test_grey_of_any_depth_keeps_its_shades(dtype, white, format):
    ramp = np.tile(np.linspace(0, 1, 64), (8, 1))
    picture = decode(saved(Image.fromarray((ramp * white).astype(dtype)), format), WHOLE)
    assert difference(picture.pixels, ramp[..., None] * 255) < 1


def test_gaps_in_a_float_picture_turn_black():
    data = saved(Image.fromarray(np.array([[np.nan, 0, 0.2, 1]], np.float32)), "TIFF")
    assert decode(data, WHOLE).pixels[0, :, 0].tolist() == [0, 0, 51, 255]


@pytest.mark.parametrize("extension", [".png", ".tiff"])
def test_sixteen_bit_colour_keeps_its_colours(extension):
    # Pillow cannot write these.
    _, data = cv2.imencode(extension, np.asarray(quadrants())[..., ::-1].astype(np.uint16) * 257)
    assert difference(decode(data.tobytes(), WHOLE).pixels, quadrants()) < 1


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_transparency_is_laid_over_white(mode, options):
    assert (decode(saved(Image.new(mode, (40, 30)), "PNG", **options), 300).pixels == 255).all()


def test_a_jpeg_with_several_frames_gives_its_first():
    picture = decode(saved(quadrants(), "MPO", save_all=True, append_images=[noise()]), WHOLE)
    assert picture.media_type == "image/jpeg"
    assert difference(picture.pixels, quadrants()) < 8


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_damaged_exif_does_not_cost_the_picture(format, exif):
    assert difference(decode(saved(quadrants(), format, exif=exif), WHOLE).pixels, quadrants()) < 8


def test_pillow_prints_no_warnings():
    data = saved(quadrants(), "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01")
    script = "import sys; from iconoid.vision.picture import decode; print(decode(sys.stdin.buffer.read(), 99).width)"
    result = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"128", b"")


def test_an_empty_file_is_called_empty():
    with pytest.raises(UnreadablePicture, match="empty"):
        decode(b"", WHOLE)


@pytest.mark.parametrize("data", [b"<html></html>", b"\0", saved(quadrants(), "GIF"), saved(quadrants(), "BMP")])
def test_other_files_are_told_the_supported_formats(data):
    with pytest.raises(UnreadablePicture, match=r"not a picture.*JPEG"):
        decode(data, WHOLE)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_called_truncated(format, share):
    data = saved(noise(), format)
    with pytest.raises(UnreadablePicture, match="truncated"):
        decode(data[: int(len(data) * share)], 500)


@pytest.mark.parametrize("side", [16_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(TooLarge, match="250 megapixels"):
        open_image(png_that_claims(side, side))


def test_a_200_megapixel_photo_is_within_the_limit():
    assert open_image(png_that_claims(16_320, 12_240)).size == (16_320, 12_240)


def test_a_picture_that_would_take_too_much_memory_is_refused_from_its_header():
    data = bytearray(saved(quadrants(), "JPEG", progressive=True, subsampling=0))
    data[(frame := data.index(b"\xff\xc2")) + 5 : frame + 9] = struct.pack(">HH", 15_000, 16_000)
    with pytest.raises(TooLarge, match=r"takes 1\.4 GiB of memory"):
        decode(bytes(data), 480_000)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"progressive": True, "restart_marker_rows": 1}])
@pytest.mark.parametrize("area", [240_000, 50_000])
def test_a_cameras_jpeg_is_reduced_faithfully_and_noticed_when_truncated(options, area):
    large = noise().resize((2400, 1800), Image.Resampling.BICUBIC)
    pixels = decode(data := saved(large, "JPEG", quality=90, **options), area).pixels
    assert difference(pixels, large.resize(pixels.shape[1::-1])) < 4
    with pytest.raises(UnreadablePicture, match="truncated"):
        decode(data[: len(data) * 9 // 10], area)


def test_only_a_large_heic_offers_its_thumbnail():
    options = {"thumbnails": [320], "enc_params": {"preset": "ultrafast"}}
    thumbnail = embedded_thumbnail(saved(quadrants(2400, 1800), "HEIF", **options))
    assert (thumbnail.width, thumbnail.height) == (2400, 1800)
    assert difference(thumbnail.pixels, quadrants(320, 240)) < 8
    others = saved(quadrants(800, 600), "HEIF", **options), saved(noise(), "AVIF"), saved(noise(), "JPEG")
    assert not any(map(embedded_thumbnail, others))


def test_a_progressive_jpeg_loses_its_fine_scans():
    data = saved(noise(), "JPEG", progressive=True, quality=90)
    assert len(coarse_scans(data)) < 0.6 * len(data)


@given(st.integers(0, 3000), st.binary(min_size=1, max_size=4))
def test_dropping_scans_survives_any_damage(offset, patch):
    data = saved(noise(), "JPEG", progressive=True)
    assert len(coarse_scans(data[:offset] + patch + data[offset + len(patch) :])) <= len(data) + len(patch)


def test_heavy_pictures_take_turns():
    heavy, light = (open_image(png_that_claims(side, side)) for side in (8000, 4000))
    with ThreadPoolExecutor(1) as thread:

        def pass_through(image):
            with room_for(image):
                return True

        with room_for(heavy):
            assert thread.submit(pass_through, light).result()
            assert wait([second := thread.submit(pass_through, heavy)], 0.2).not_done
        assert second.result()


def test_too_many_bytes_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    with pytest.raises(TooLarge, match="limit"):
        open_image(saved(noise(), "JPEG"))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.integers(0, 700), st.binary(min_size=1, max_size=4))
def test_a_corrupted_file_gives_a_picture_or_a_reason(format, offset, patch):
    data = saved(noise(), format)
    try:
        pixels = decode(data[:offset] + patch + data[offset + len(patch) :], 500).pixels
    except (UnreadablePicture, TooLarge) as error:
        assert str(error).startswith(("the file", "the picture"))
    else:
        assert pixels.shape[2] == 3


def test_every_real_file_decodes(evaluation_data):
    pictures = [decode(path.read_bytes(), 10_000) for path in (evaluation_data / "formats").iterdir()]
    assert {picture.media_type for picture in pictures} == set(FORMATS.values()) - {"image/png"}
    assert all(picture.pixels.shape[2] == 3 and picture.pixels.std() > 5 for picture in pictures)


@pytest.mark.parametrize("name", ["Landscape_1.jpg", "Landscape_5.jpg", "Landscape_6.jpg"])
def test_real_turned_files_show_one_upright_scene(evaluation_data, name):
    upright, picture = (decode((evaluation_data / "formats" / n).read_bytes(), 9600) for n in ("Landscape_1.jpg", name))
    assert (picture.width, picture.height) == (1800, 1200)
    assert difference(picture.pixels, upright.pixels) < 5
