"""A film as an H.264 video, which slides and browsers play."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from kernelviz.exports.film import Film, channels

ENCODING = {"crf": "18", "preset": "veryfast", "tune": "animation"}  # no visible loss
BT709 = 1  # FFmpeg's number for the colours of HD video


def write_mp4(film: Film, path: Path) -> None:
    rate = Fraction(1000, film.milliseconds)
    with av.open(str(path), "w", format="mp4", options={"movflags": "faststart"}) as video:
        stream = video.add_stream("libx264", rate, options=ENCODING)
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        for number, slide in enumerate(film.slides):
            pixels = slide.pixels()
            height, width = pixels.shape
            pixels = np.pad(pixels, ((0, height % 2), (0, width % 2)), "edge")  # H.264 needs it
            if number == 0:
                codec.height, codec.width = pixels.shape
            frame = av.VideoFrame.from_ndarray(channels(pixels), "bgra")
            video.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        video.mux(stream.encode())
