"""Taking the HTML out of text that was scraped from the web.

Prose has angle brackets and ampersands of its own, so only what is plainly markup is taken out.
"""

import re
from functools import cache

from .characters import plain_spaces

_BLOCKS = """
    address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav noscript ol option
    p pre section summary table tbody td tfoot th thead title tr ul
"""
_WITHIN_A_LINE = """
    a abbr acronym b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span
    strike strong sub sup time tt u var wbr
"""
_BETWEEN_WORDS = "audio button canvas col colgroup iframe img input label picture select svg video"
#: What takes the place of each element's tags, as a browser would show them.
_SHOWN_AS = {
    **dict.fromkeys(_BLOCKS.split(), "\n\n"),
    **dict.fromkeys(_WITHIN_A_LINE.split(), ""),
    **dict.fromkeys(_BETWEEN_WORDS.split(), " "),
    "br": "\n",
    "o:p": "",  # from Microsoft Word
}

# Any other attribute needs a value, or "a<b and c>d" would hold a tag.
_FLAGS = (
    "allowfullscreen|alt|async|autoplay|checked|controls|defer|disabled|download|hidden|itemscope|"
    r"loop|muted|noshade|nowrap|readonly|required|selected|data-[\w-]+"
)
# Quotation marks have a backslash before them in text that was cut out of JSON.
_VALUE = r"""\\?"[^"]*"|\\?'[^']*'|[^\s"'<>]+(?=[\s>])"""
_ATTRIBUTE = rf"""(?:\s+|(?<=["']))(?:[\w:@.-]+\s*=\s*(?:{_VALUE})|{_FLAGS})"""
_NAME = r"[a-z][a-z0-9]*(?:[:_-][a-z0-9]+)*"
# No search for an end runs past another start, which keeps the time linear.
_MARKUP = rf"""<(?:
    (?P<code>script|style)(?:\s[^<>]*)?>(?:[^<]|<(?!/?(?P=code)))*</(?P=code)\s*>
    | !--(?:[^<]|<(?!!--))*?--> | !doctype\s[^<>]*> | \?xml[^<>]*> | !\[cdata\[(?P<data>[^<]*?)\]\]>
    | /?(?P<line>br)\s*/?>(?:[ \t]*\n)?
    | (?P<closes>/)?(?P<name>{_NAME})(?P<attributes>(?:{_ATTRIBUTE}){{0,99}})\s*(?P<empty>/)?>
)"""
# Text that was escaped twice has &amp;quot; for &quot;.
_ENTITY = re.compile(r"&(?:amp;)*([a-zA-Z]\w{1,31};|#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|nbsp)")
_SIGN_OF_A_TAG = re.compile(r"<[a-zA-Z/!?]")
_HIDES_TEXT = re.compile(r"<(?=!--|/?script|/?style)", re.IGNORECASE)
_NOTE_MARK = re.compile(r"<sup\b[^<>]*>(?=<a\b|(?:<[^<>]*>){0,3}\d).{0,300}?</sup>")
#: After a ``<`` or an ``&``, this shows that the sign is text. The text of a file never has it.
GUARD = "\0"


@cache
def markup_pattern() -> re.Pattern[str]:
    """What may be a tag, a comment or a script. It is compiled only if a text needs it."""
    return re.compile(_MARKUP, re.IGNORECASE | re.VERBOSE | re.ASCII)


def may_have_markup(text: str) -> bool:
    # The search for one character is by far the quicker.
    return bool(
        ("<" in text and _SIGN_OF_A_TAG.search(text)) or ("&" in text and _ENTITY.search(text))
    )


def guarded(text: str) -> str:
    """Text that a parser has decoded, made safe from being read as markup a second time."""
    return text.replace("<", "<" + GUARD).replace("&", "&" + GUARD)


def unguarded(text: str) -> str:
    return text.replace("<" + GUARD, "<").replace("&" + GUARD, "&") if GUARD in text else text


def without_markup(text: str) -> str:
    """The text without tags, comments and scripts, and with a character for each entity.

    >>> without_markup("<b>Fish</b> &amp; chips, if a < b")
    'Fish & chips, if a < b'
    """
    text = _without_tags(text)
    if "&" in text and (unescaped := _ENTITY.sub(_character, text)) != text:
        # Feeds escape their tags, as in &lt;br&gt;, but an escaped script is one that is shown.
        text = _without_tags(_HIDES_TEXT.sub("<" + GUARD, plain_spaces(unescaped)))
    return unguarded(text)


def _without_tags(text: str) -> str:
    return markup_pattern().sub(_shown, _NOTE_MARK.sub(r" \g<0> ", text)) if "<" in text else text


def _shown(markup: re.Match[str]) -> str:
    if not (name := markup["name"] or markup["line"]):
        return markup["data"] or ""
    # A bare name that HTML lacks is a word in brackets, as in <sigh> or List<String>.
    is_tag = markup["closes"] or markup["attributes"] or markup["empty"]
    follows_word = markup.string[markup.start() - 1 : markup.start()].isalnum()
    if follows_word and not is_tag and name.istitle() and name[2:].isalpha():
        return markup[0]  # a type, as in List<Label>
    return _SHOWN_AS.get(name.lower(), " " if is_tag else markup[0])


def _character(entity: re.Match[str]) -> str:
    from html import unescape
    from html.entities import html5

    name = entity[1]
    return unescape("&" + name) if name[0] == "#" else html5.get(name, "&" + name)
