"""Exports of many frames: a sweep or a lesson, as GIF, MP4, HTML or PDF."""
