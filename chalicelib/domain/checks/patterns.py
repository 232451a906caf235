"""Callers' regular expressions, on an engine that never backtracks.

Its time is still the length of the text times the size of the pattern with its counted repeats
written out, so both are bounded before it runs.
"""

import re
from typing import TYPE_CHECKING, Any

from chalicelib.domain import limits
from chalicelib.domain.checks.text import Unfit
from chalicelib.domain.checks.wording import TOO_LONG

if TYPE_CHECKING:
    from jsonschema_rs import RegexOptions

_TOKEN = re.compile(
    r"\{\s*(?P<least>\d+)\s*(?:,\s*(?P<most>\d*)\s*)?\}"
    r"|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]|\\[pPxu]\{[^}]*\}|\\[pP].|\\.|.",
    re.DOTALL,
)
_ANCHORED = re.compile(r"^(?:\(\?[a-z]+\))?\^|(?<!\\)\$$")
# Comments and nested classes would hide repeats from `size`. JavaScript has neither.
_VERBOSE = re.compile(r"\(\?[a-zA-Z-]*x")
_NESTED_CLASS = re.compile(r"\[(?:\\.|\[:\w+:\]|[^\[\\])*\[(?!:\w+:\])", re.DOTALL)
_IGNORES_CASE = re.compile(r"\(\?[a-zA-Z]*i")
_WIDE_RANGE = re.compile(r"\\[pPSWDxuU]|[^\0-\u2fff]")
_UNICODE_CLASS_SIZE = 40
_CASE_FOLDING_SIZE = 400


def engine() -> "RegexOptions":
    from jsonschema_rs import RegexOptions

    return RegexOptions(size_limit=16 * 2**20, dfa_size_limit=2**18)


def matches(pattern: str, text: str) -> bool:
    if steps(pattern, text) > limits.CHECK_STEPS:
        raise Unfit(TOO_LONG)
    return bool(_compiled(anchored(pattern)).is_valid(text))


def anchored(pattern: str) -> str:
    """A pattern describes the whole answer, unless its own anchor says otherwise."""
    return pattern if _ANCHORED.search(pattern) else f"^(?:{pattern})$"


def steps(pattern: str, text: str) -> int:
    """The most work that a match can take."""
    return _written_out(pattern, unicode_class=4) * len(text.encode())


def size(pattern: str) -> int:
    """In proportion to the time and memory that compiling takes."""
    pattern = pattern[: limits.PATTERN_CHARS]
    folded = len(_WIDE_RANGE.findall(pattern)) if _IGNORES_CASE.search(pattern) else 0
    return _written_out(pattern, _UNICODE_CLASS_SIZE) + folded * _CASE_FOLDING_SIZE


def flaw(pattern: str) -> str | None:
    """Why the pattern cannot be used, for the agent that wrote it."""
    if len(pattern) > limits.PATTERN_CHARS:
        return f"Shorten the pattern to at most {limits.PATTERN_CHARS} characters."
    if size(pattern) > limits.PATTERN_SIZE:
        return (
            "The pattern is too costly once its counted repeats are written out. "
            "Use + or * in place of large counts, and limit the length apart."
        )
    if _hides_repeats(pattern) or not _compiles(pattern):
        return (
            "Not a regular expression that Handin can run. Check the brackets, write a literal - "
            "or [ in a class as \\- or \\[, and use no lookahead, lookbehind, backreference "
            "or (?x)."
        )
    return None


def _written_out(pattern: str, unicode_class: int) -> int:
    groups: list[list[int]] = [[]]
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append([])
        elif token[0] == ")" and len(groups) > 1:
            inside = sum(groups.pop())
            groups[-1].append(inside + 1)
        elif groups[-1] and token["least"]:
            groups[-1][-1] *= max(int(token["most"] or token["least"]), 1)
        elif groups[-1] and token[0] in "?*+":
            groups[-1][-1] += 1
        else:
            groups[-1].append(token[0].lower().count("\\p") * unicode_class or 1)
    return sum(map(sum, groups))


def _hides_repeats(pattern: str) -> bool:
    classes = (token[0] for token in _TOKEN.finditer(pattern))
    return bool(_VERBOSE.search(pattern)) or any(map(_NESTED_CLASS.match, classes))


def _compiles(pattern: str) -> bool:
    try:
        _compiled(pattern)  # alone too, for "a)(b" would pass once wrapped
        _compiled(anchored(pattern))
    except ValueError:
        return False
    return True


def _compiled(pattern: str) -> Any:
    from jsonschema_rs import validator_for

    return validator_for({"pattern": pattern}, pattern_options=engine(), offline=True)
