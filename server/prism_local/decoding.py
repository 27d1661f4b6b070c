"""Turns the bytes of a file or a download into text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """Reads what a byte-order mark names, else UTF-8, else Windows-1252: the ways in which English is saved."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
