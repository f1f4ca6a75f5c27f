"""Emoji, which may be sequences of several characters (Unicode's UTS 51)."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

#: A character that is an emoji even without the selector U+FE0F, unlike © and ™.
EMOJI = r"\p{Emoji_Presentation}|(?=[\u2600-\u27bf\U0001f000-\U0001faff])\p{Emoji}"

_SELECTOR = "\ufe0f"
_SKIN_TONE = r"[\U0001f3fb-\U0001f3ff]"
_TAG = r"[\U000e0020-\U000e007f]"
_PICTURE = rf"(?:{EMOJI}|(?![#*0-9])\p{{Emoji}}(?=\ufe0f))\ufe0f?{_SKIN_TONE}?"
_SEQUENCE = "|".join(
    [
        r"\p{Regional_Indicator}{2}",  # a country's flag
        rf"\U0001f3f4{_TAG}+",  # a region's flag
        r"[#*0-9]\ufe0f?\u20e3",  # a keycap
        rf"{_PICTURE}(?:\u200d{_PICTURE})*",
    ]
)


@cache
def _substitution() -> Callable[..., str]:
    import regex

    return regex.compile(rf"({_SEQUENCE})|\ufe0f|{_TAG}").sub


def in_full_form(text: str, beside: str) -> str:
    """The text with each emoji spelt one way, between two of `beside`, and no stray selector."""

    def respelt(found: Any) -> str:
        return f"{beside}{_fully_qualified(found[1])}{beside}" if found[1] else ""

    return _substitution()(respelt, text)


@lru_cache(maxsize=4096)
def _fully_qualified(emoji: str) -> str:
    """The emoji with a selector after each character that would else be shown as text."""
    import regex

    lacking = rf"(?!\p{{Emoji_Presentation}})\p{{Emoji}}(?!{_SKIN_TONE})"
    return regex.sub(lacking, rf"\g<0>{_SELECTOR}", emoji.replace(_SELECTOR, ""))
