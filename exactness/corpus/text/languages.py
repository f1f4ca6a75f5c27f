"""What the tokenizer needs to know of a language."""

from typing import NamedTuple

from ...core.checks import check_option


class Language(NamedTuple):
    #: Words whose dot does not end a sentence. Those that often stand last, like "etc.", and
    #: those that are also ordinary words, like "no.", are left out.
    abbreviations: str = ""
    #: Words that lose their vowel to an apostrophe and lean on the next, as in l'école.
    elisions: str = ""
    #: Whether a number with a dot is an ordinal, as in 3. Oktober.
    ordinal_dots: bool = False
    #: Whether a lone small letter with a dot is an abbreviation, as in z. B.
    letter_dots: bool = False
    #: Whether the small form of I has no dot.
    dotless_i: bool = False


LANGUAGES = {
    "en": Language(
        "mr mrs ms messrs mme dr prof st mt hon rev gov capt col lt sgt maj adm asst assoc "
        "vs cf viz pp vol eq eqs approx fig figs jan feb apr aug sep sept oct nov dec"
    ),
    "de": Language(
        "dr prof hr fr st nr bzw ca vgl ggf evtl inkl sog bspw abb abs bd geb gem mio mrd str",
        ordinal_dots=True,
        letter_dots=True,
    ),
    "fr": Language(
        "mm mme mmes mlle mgr dr pr st ste cf av bd env vol chap p pp apr",
        "c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    ),
    "es": Language(
        "sr sra srta sres dr dra prof ud uds vd vds lic ing sto sta av pág núm art ej p"
    ),
    "it": Language(
        "sig sigg dott prof avv ing arch on sen mons pag pagg art cfr vol es p",
        "c d l m n s t v un all coll dall dell nell sull gl quell quest bell sant anch com cos "
        "dov quand nessun ciascun senz tutt mezz",
    ),
    "ca": Language("sr sra srta dr dra prof av pàg núm p", "d l m n s t"),
    "pt": Language("sr sra srta srs dr dra prof profa eng exmo exma sto sta av pág art p pp"),
    "nl": Language("dhr mevr mw mr dr drs ir ing prof st bijv bv blz nr ca resp vgl zgn"),
    "ru": Language("г гг т ул им стр рис см ср проф акад тов св напр тыс млн млрд"),
    "tr": Language(
        "dr prof doç yrd av sn bkz örn cad sok mah alb yzb", ordinal_dots=True, dotless_i=True
    ),
    "az": Language("dr prof", dotless_i=True),
    **dict.fromkeys(
        ["cs", "da", "et", "fi", "hr", "hu", "no", "pl", "sk", "sl"],
        Language("dr prof", ordinal_dots=True),
    ),
    **dict.fromkeys(
        ["ar", "el", "fa", "he", "hi", "hy", "ja", "ko", "sv", "th", "uk", "zh"], Language()
    ),
}


def language_of(code: str | None) -> Language:
    if code is None:
        return LANGUAGES["en"]
    check_option("language", code, sorted(LANGUAGES))
    return LANGUAGES[code]
