"""Writes the images that model-io's tests decode, and answers.json: TensorFlow's answer to each call on each of them.

Run with `npm run generate:image-fixtures`. It needs libjpeg-turbo's `cjpeg` on PATH, and Pillow.
"""
import io
import json
import os
import shutil
import struct
import subprocess
import sys
import zlib

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import numpy as np
import tensorflow as tf
from PIL import Image

random = np.random.default_rng(0)


def picture(width=35, height=21, noise=12):
    """Ramps, a hard edge of colour and some noise, in four channels."""
    y, x = np.mgrid[:height, :width]
    ramps = np.stack([x * 255 // width, y * 255 // height, np.where(x + y > width // 2, 230, 20), x * y % 256], -1)
    return np.clip(ramps + random.integers(-noise, noise + 1, ramps.shape), 0, 255).astype(np.uint8)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cjpeg(options="", pixels=None):
    ppm = saved(Image.fromarray((picture() if pixels is None else pixels)[..., :3]), "PPM")
    return subprocess.run(["cjpeg", *options.split()], input=ppm, capture_output=True, check=True).stdout


def without(jpeg, marker):
    """Drops the segments of one kind from before the first scan."""
    kept, at = jpeg[:2], 2
    while jpeg[at + 1] != 0xDA:
        end = at + 2 + int.from_bytes(jpeg[at + 2:at + 4], "big")
        kept += jpeg[at:end] if jpeg[at + 1] != marker else b""
        at = end
    return kept + jpeg[at:]


def with_adobe(jpeg, transform):
    return jpeg[:2] + b"\xff\xee\0\x0eAdobe\0\x64\0\0\0\0" + bytes([transform]) + without(jpeg, 0xEE)[2:]


def first_scans(jpeg, count):
    return b"\xff\xda".join(jpeg.split(b"\xff\xda")[:count + 1]) + b"\xff\xd9"


def jpegs():
    camera, restarts = cjpeg("-sample 2x1"), cjpeg("-optimize -restart 1B")
    progressive, tall = cjpeg("-progressive", picture(43, 50)), cjpeg("-optimize", picture(35, 60))
    rgb = cjpeg("-optimize -rgb")
    cmyk = saved(Image.frombytes("CMYK", (19, 11), picture(19, 11).tobytes()), "JPEG", optimize=True, subsampling=2)
    return {
        **{f"sampled-{rate}.jpg": cjpeg(f"-optimize -sample {rate}") for rate in ["1x1", "1x2", "4x1", "4x2", "3x2"]},
        "colour.jpg": cjpeg("-optimize"),
        "grey.jpg": cjpeg("-optimize -grayscale -sample 2x2"),
        "narrow.jpg": cjpeg("-optimize", picture(3, 9)),
        "best.jpg": cjpeg("-optimize -quality 100", picture(9, 9, 255)),
        "worst.jpg": cjpeg("-optimize -quality 2"),
        "no-huffman-tables.jpg": without(camera, 0xC4),
        "no-quantization-tables.jpg": without(restarts, 0xDB),
        "stray-bytes.jpg": restarts.replace(b"\xff\xdb", b"\0\1\xff\0\xff\xff\xdb") + b"more",
        "lost-restart.jpg": restarts.replace(b"\xff\xd1", b""),
        "progressive.jpg": cjpeg("-progressive -restart 2B"),
        "one-scan.jpg": first_scans(progressive, 1),
        "four-scans.jpg": first_scans(progressive, 4),
        "arithmetic.jpg": cjpeg("-arithmetic -restart 4B"),
        "arithmetic-progressive.jpg": cjpeg("-arithmetic -progressive"),
        "lossless.jpg": cjpeg("-lossless 6,1 -restart 2", picture(9, 5)),
        "cut.jpg": tall[:-90],
        "cut-progressive.jpg": progressive[:progressive.rindex(b"\xff\xc4") - 20],
        "no-end.jpg": restarts[:-2],
        "adobe.jpg": with_adobe(without(restarts, 0xE0), 1),
        "rgb.jpg": rgb,
        "rgb-no-adobe.jpg": without(rgb, 0xEE),
        "cmyk.jpg": cmyk,
        "cmyk-no-adobe.jpg": without(cmyk, 0xEE),
        "ycck.jpg": with_adobe(cmyk, 2),
    }


def chunk(kind, data=b"", crc=None):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", crc or zlib.crc32(kind + data))


def gamma(value):
    return chunk(b"gAMA", struct.pack(">I", value))


ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def filtered(rows, step):
    """Rows of bytes, under each of the five filters in turn."""
    padded = np.pad(rows.astype(int), [(1, 0), (step, 0)])
    left, up, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    near = np.stack([left, up, corner])
    guesses = [0 * up, left, up, (left + up) // 2, np.choose(abs(left + up - corner - near).argmin(0), near)]
    kinds = [(4 + y) % 5 for y in range(len(rows))]
    return b"".join(bytes([k, *(rows[y] - guesses[k][y]) % 256]) for y, k in enumerate(kinds))


def png(colour_type, depth, before=b"", after=b"", interlace=0, size=(9, 6), compress=zlib.compress):
    """Its first pixel is all ones, for tRNS to name, and its last row is grey."""
    (width, height), channels = size, {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour_type]
    samples = random.integers(0, 2 ** min(depth, 4 if colour_type == 3 else 16), (height, width, channels))
    samples[-1], samples[0, 0] = samples[-1, :, :1], 1
    data = b""
    for left, top, across, down in ADAM7 if interlace else [(0, 0, 1, 1)]:
        part = samples[top::down, left::across]
        if part.size:
            bits = (part[..., None] >> np.arange(depth)[::-1] & 1).reshape(len(part), -1)
            data += filtered(np.packbits(bits, axis=1), max(1, channels * depth // 8))
    data = compress(data)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlace))
    pixels = chunk(b"IDAT", data[:7]) + chunk(b"IDAT", data[7:])
    return b"\x89PNG\r\n\x1a\n" + header + before + pixels + after + chunk(b"IEND")


def pngs():
    palette, srgb = chunk(b"PLTE", random.bytes(3 * 14)), chunk(b"sRGB", b"\0")
    return {
        "rgba.png": png(6, 8),
        "wide.png": png(2, 16, chunk(b"tRNS", b"\0\1" * 3), interlace=1),
        "grey.png": png(0, 4, chunk(b"tRNS", b"\0\1")),
        "grey-alpha.png": png(4, 16),
        "one-bit.png": png(0, 1, interlace=1),
        "one-pixel.png": png(2, 8, chunk(b"tRNS", b"\0\1" * 3), size=(1, 1)),
        "palette.png": png(3, 8, palette + chunk(b"tRNS", b"\x80\x10")),
        "palette-gamma.png": png(3, 2, gamma(45455) + palette, interlace=1),
        "srgb.png": png(2, 8, gamma(100000) + srgb),
        "wide-gamma.png": png(6, 16, gamma(55555) + chunk(b"sBIT", b"\x0c" * 4)),
        "late-gamma.png": png(2, 8, after=gamma(45455)),
        "bad-gamma-crc.png": png(2, 8, chunk(b"gAMA", b"\0\0\xb1\x8f", crc=1)),
        "bad-palette-crc.png": png(3, 1, chunk(b"PLTE", bytes(6), crc=1)),
        "bad-adler.png": png(0, 1, compress=lambda data: zlib.compress(data)[:-4] + bytes(4)),
        "no-palette.png": png(3, 1),
        "no-end.png": png(0, 1)[:-12],
        "unknown-chunk.png": png(0, 1, chunk(b"ABCD")),
        "too-much.png": png(0, 1, compress=lambda data: zlib.compress(data + bytes(999))) + b"more",
        "too-little.png": png(0, 1, compress=lambda data: zlib.compress(data[:-1])),
    }


def frame(width, height, left=0, top=0, transparent=None, disposal=0, flags=0, colours=8):
    """Each code is four bits and a pixel, since the table is cleared before it can grow."""
    codes = [code for pixel in random.integers(0, colours, width * height) for code in (8, pixel)] + [9, 0]
    data = bytes(low | high << 4 for low, high in zip(codes[::2], codes[1::2]))
    control = struct.pack("<3sBHBx", b"\x21\xf9\4", disposal << 2 | (transparent is not None), 0, transparent or 0)
    palette = random.bytes(3 * (2 << (flags & 7))) if flags & 0x80 else b""
    place = struct.pack("<cHHHHB", b",", left, top, width, height, flags)
    return control + place + palette + bytes([3, len(data)]) + data + b"\0"


def gif(width, height, *blocks):
    return b"GIF89a" + struct.pack("<HHBBB", width, height, 0x82, 1, 0) + random.bytes(24) + b"".join(blocks) + b";"


def gifs():
    return {
        "frames.gif": gif(5, 4, frame(5, 4, transparent=3, disposal=2), frame(2, 2, 1, 1, disposal=3, flags=0x82),
                          frame(5, 3, 0, 1, transparent=0)),
        "small-screen.gif": gif(2, 2, frame(5, 4)),
        "large-screen.gif": gif(9, 9, frame(5, 4, 2, 1)),
        "interlaced.gif": gif(3, 11, b"\x21\x77\2ab\0", frame(3, 11, flags=0x40)),
        "compressed.gif": saved(Image.fromarray(picture(40, 30)[..., :3]).quantize(16), "GIF"),
        "no-end.gif": gif(3, 2, frame(3, 2))[:-1],
        "no-frames.gif": gif(3, 2),
        "short-palette.gif": gif(5, 4, frame(5, 4, flags=0x80)),
    }


def bmp(width, height, bits, palette=b""):
    rows, start = random.bytes((width * bits + 31) // 32 * 4 * abs(height)), 54 + len(palette)
    return b"BM" + struct.pack("<IIIIiiHH24x", start + len(rows), 0, start, 40, width, height, 1, bits) + palette + rows


def bmps():
    return {
        "rows.bmp": bmp(3, 2, 24),
        "top-down.bmp": bmp(3, -2, 32),
        "palette.bmp": bmp(3, 2, 8, random.bytes(16)),
        "16-bit.bmp": bmp(3, 2, 16),
        "cut.bmp": bmp(3, 2, 24)[:-1],
    }


def calls(name):
    """Each is an op and its arguments. Those that only we accept (docs/decoding-images.md) are left out."""
    kind = name[-3:]
    channels = {"jpg": [3, 4] if "cmyk" in name or "ycck" in name else [1, 3, 4], "bmp": [3, 4]}.get(kind, [1, 3, 4])
    yield "DecodeImage", {}
    yield from (("DecodeImage", {"channels": count}) for count in channels)
    if kind == "jpg":
        yield from (("DecodeJpeg", {"ratio": ratio}) for ratio in [2, 4, 8])
        yield "DecodeJpeg", {"dct_method": "INTEGER_ACCURATE"}
        yield "DecodeJpeg", {"fancy_upscaling": False}
        yield "DecodeAndCropJpeg", {"crop_window": [1, 1, 7, 1]}
        yield "DecodeAndCropJpeg", {"crop_window": [3, 16, 14, 10]}
    if name.startswith(("cut", "no-end")) and kind == "jpg":
        yield "DecodeJpeg", {"try_recover_truncated": True}
        yield from (("DecodeJpeg", {"acceptable_fraction": fraction}) for fraction in [0.2, 0.9])
    if kind == "png":
        yield from (("DecodePng", {"channels": count, "dtype": "uint16"}) for count in [1, 4])
    if kind == "gif":
        yield "DecodeImage", {"expand_animations": False}
    if name in ["colour.jpg", "rgba.png", "wide.png", "interlaced.gif", "rows.bmp"]:
        yield from (("DecodeImage", {"dtype": dtype}) for dtype in ["uint16", "float32"])
        yield from ((op, {}) for op in ["DecodeJpeg", "DecodePng", "DecodeGif", "DecodeBmp"])
        yield "DecodeAndCropJpeg", {"crop_window": [0, 0, 1, 1]}
        yield from (("DecodeJpeg", attrs) for attrs in [{"ratio": 3}, {"dct_method": "FLOAT"}])


def answer(content, op, arguments):
    """The dtype, the shape and the CRC-32 of the bytes, or the error's code."""
    try:
        image = getattr(tf.raw_ops, op)(contents=content, **arguments).numpy()
    except tf.errors.InvalidArgumentError:
        return "INVALID_ARGUMENT"
    return f"{image.dtype} {'x'.join(map(str, image.shape))} {zlib.crc32(image.tobytes()):x}"


def record(folder, files, calls_for):
    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder)
    answers = {}
    for name, content in files.items():
        with open(f"{folder}/{name}", "wb") as file:
            file.write(content)
        answers[name] = {
            " ".join([op, *(f"{key}={json.dumps(value, separators=',:')}" for key, value in arguments.items())])
            .replace('"', ""): answer(content, op, arguments)
            for op, arguments in calls_for(name)
        }
    with open(f"{folder}/answers.json", "w", encoding="utf-8") as file:
        json.dump(answers, file, indent=1)


if __name__ == "__main__":
    record(sys.argv[1], {**jpegs(), **pngs(), **gifs(), **bmps()}, calls)
