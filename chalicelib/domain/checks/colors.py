"""Colours, as people copy them from a brand manual or a design tool."""

import re

from chalicelib.domain.checks.text import Unfit
from chalicelib.domain.phrases import phrase

NOT_A_COLOR = phrase("Please pick a colour, or type its code, such as #1A7F5C.")

_HEX = re.compile(r"(?:# ?|0X)?(?:([0-9A-F]{6})(?:FF)?|([0-9A-F]{3}));?")
_RGB = re.compile(r"RGB ?\( ?([0-9]{1,3})[, ]+([0-9]{1,3})[, ]+([0-9]{1,3}) ?\);?")


def color(typed: str) -> str:
    if code := _HEX.fullmatch(typed.upper()):
        return "#" + (code[1] or "".join(digit * 2 for digit in code[2]))
    if (rgb := _RGB.fullmatch(typed.upper())) and max(map(int, rgb.groups())) <= 255:
        return "#" + bytes(map(int, rgb.groups())).hex().upper()
    raise Unfit(NOT_A_COLOR)
