"""The spoken text of subtitles, in the formats SRT, WebVTT and SBV."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from .formats import CUE_TIMES

_STYLING = re.compile(r"</?[A-Za-z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}|\{/?[biu]\}")
_TIMED_WORD = re.compile(r"<[\d:]+\.\d+>")
_LONG_PAUSE = 2  # seconds


def spoken_text(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines that are shown. A sentence runs on from cue to cue, until a pause."""
    in_a_cue = is_webvtt = rolls = False
    last_end, last_shown = 0, ""
    for line, following in pairwise(chain(lines, [""])):
        if times := CUE_TIMES.fullmatch(line):
            if abs(_seconds(times[1]) - last_end) > _LONG_PAUSE:
                yield "\n"
            in_a_cue, last_end = True, _seconds(times[2])
        elif not in_a_cue:
            is_webvtt |= line.startswith("WEBVTT")
        elif not line:
            in_a_cue = not is_webvtt  # WebVTT has notes, styles and names between its cues
        elif not (line.strip("\ufeff \t").isdecimal() and CUE_TIMES.fullmatch(following)):
            # Automatic captions time each word, and show each line again as it rolls up.
            rolls |= bool(_TIMED_WORD.search(line))
            shown = _STYLING.sub("", line).strip()
            if shown and not (rolls and shown == last_shown):
                yield shown + "\n"
                last_shown = shown


def _seconds(time: str) -> int:
    parts = re.split("[.,]", time)[0].split(":")[:3]
    return sum(int(part[-9:]) * 60**i for i, part in enumerate(reversed(parts)))
