"""A film as a GIF. All frames share one palette and have no dithering, so no colour flickers."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from kernelviz.exports.film import Film, channels
from kernelviz.exports.palette import palette_for
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.progress import counting

COLOURS = 255  # the last of a GIF's 256 marks the pixels that have not changed
PAUSE_MS = 900  # at each end, so that the eye can tell where the film starts


def write_gif(film: Film, path: Path) -> None:
    """The palette needs every frame, so the frames wait in a scratch file."""
    counts: Counter[int] = Counter()
    lengths = []
    with TemporaryFile() as spool:
        for slide in film.slides:
            pixels = slide.pixels()
            colours, uses = np.unique(pixels, return_counts=True)
            counts.update(dict(zip(colours.tolist(), uses.tolist(), strict=True)))
            lengths.append(spool.write(zlib.compress(pixels.data, level=1)))
        palette, index_of = _palette(counts)
        spool.seek(0)

        def images() -> Iterator[Image.Image]:
            for length in counting(lengths, len(lengths), "Writing frame"):
                checkpoint()
                words = np.frombuffer(zlib.decompress(spool.read(length)), np.uint32)
                image = Image.fromarray(index_of[words].reshape(pixels.shape))
                image.putpalette(palette)
                yield image

        durations = [film.milliseconds] * len(lengths)
        if not film.loops:
            durations[0] = durations[-1] = max(PAUSE_MS, film.milliseconds)
        frames = images()
        next(frames).save(
            path,
            "GIF",
            save_all=True,
            append_images=frames,
            duration=durations,
            loop=0,
            palette=palette,
            optimize=True,
        )


def _palette(counts: Counter[int]) -> tuple[bytes, NDArray[np.uint8]]:
    """The palette as red, green and blue, and the index in it for each colour that was counted."""
    colours, uses = np.transpose(counts.most_common())
    rgb = channels(colours.astype(np.uint32))[:, 2::-1]
    chosen, indexes = palette_for(rgb, uses, COLOURS)
    index_of = np.zeros(2**24, np.uint8)
    index_of[colours] = indexes
    return rgb[chosen].tobytes(), index_of
