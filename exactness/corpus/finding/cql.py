"""Queries in CQL, such as ``[lemma="take" & tag="VERB"] []{0,2} [tag="NOUN"]``."""

import re
from collections.abc import Callable

from ..store.contents import Contents, Layer
from .expressions import check_one_token, compiled, matched_by
from .grammar import PatternReader
from .patterns import ANY_TOKEN, AllOf, Among, Not, Pattern, Token, any_token_of, either
from .tags import WHERE_TAGS_ARE, tags_of
from .words import WordReader

_VALUE = r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)\'"""
# An empty token, a token with a condition, or a value in quotes at the start.
_SIGN_OF_A_QUERY = re.compile(
    r"""\[\s*\]|\[[\s(!]*[\w.:-]+\s*(?:[!=<>]|\(.*["'])"""
    r'|\A[\s(@]*(?:\w+:|<.*?>\s*|meet |union )?"[^"]+"'
)

# The rest of CQL, by how each part of it begins.
_UNSUPPORTED = {
    r"(?:!\s*|not\s+)?within\b": "'within'; a match always lies within a sentence, and "
    "Corpus.select chooses documents",
    r"(?:!\s*|not\s+)?containing\b": "'containing'; use near= to ask for a word close by",
    r"(?:MU\s*\(\s*)?meet\b": "'meet'; use near= to ask for a word close by",
    r"(?:MU\s*\(\s*)?union\b": "'union'; use | between alternatives",
    r"</?\w": "structures such as <s>; a match always lies within a sentence",
    r"%[a-z]": 'flags such as %c; start a value with (?i) to ignore case, as in "(?i)tea"',
    r"::|&\s*(?:\w+\.\w|f\()": "global conditions, after :: or &",
    r"\w+\s*:(?!:)|\w+\.\w+\s*[!=]": "labels such as a: or 1:",
    r"@": "the target marker @",
    r"!?==": "the operators == and !==; use = or !=",
    r"[<>]=?": "the comparisons < and >",
    r"!(?!=)": "negation by !; use !=",
    r"->": "the implication ->",
    r"~": "the thesaurus operator ~",
    r"[#$]": "token numbers and variables, with # or $",
    r"(?:not\s+)?(?:contains|matches)\b": "'contains' and 'matches'",
    r"(?:cut|expand|sort|show|set)\b": "commands such as 'cut' and 'expand'",
    r"\w+\(|/\w+\[": "functions and macros, such as ws()",
}


def is_query(node: object) -> bool:
    """Whether a node is written as a query, even as a faulty one."""
    return isinstance(node, str) and bool(_SIGN_OF_A_QUERY.search(node))


class QueryReader(PatternReader):
    """Reads a query for one corpus."""

    kind = "query"

    def __init__(self, query: str, contents: Contents) -> None:
        super().__init__(query.rstrip().removesuffix(";"))
        self._contents = contents
        self._word_values: dict[Token, str] = {}
        #: The layer's name, the layer and the value of each condition that no token meets.
        self.unmet: list[tuple[str, Layer, str]] = []

    def token(self) -> Pattern | None:
        if (value := self._value()) is not None:
            return self._or_split(self._labelled(self._contents.counted_by, value))
        if not self.take(r"\["):
            return None
        if self.take(r"\]"):
            return ANY_TOKEN
        token = self._any_condition()
        if not self.take(r"\]"):
            raise self.fault("']', '&' or '|'")
        return self._or_split(token)

    def fault(self, expected: str) -> ValueError:
        for beginning, name in _UNSUPPORTED.items():
            if self.take(beginning):
                return ValueError(f"this part of CQL is not supported: {name}")
        if self.take(r"(?=[\u201c\u201d\u2018\u2019])"):
            expected = 'a straight quotation mark (")'
        elif self.take(r"(?=\w)") and expected in ("a token", "the end", "')'"):
            expected = 'a token such as [word="tea"] or "tea"'
        return super().fault(expected)

    def _any_condition(self) -> Token:
        return any_token_of(self._several(self._all_conditions, r"\|"))

    def _all_conditions(self) -> Token:
        conditions = self._several(self._condition, "&")
        return AllOf(conditions) if conditions[1:] else conditions[0]

    def _several(self, read: Callable[[], Token], between: str) -> list[Token]:
        conditions = [read()]
        while self.take(between):
            conditions.append(read())
        return conditions

    def _condition(self) -> Token:
        if self.opens_group():
            token = self._any_condition()
            self.close_group()
            return token
        if not (name := self.take(r"([\w-]+)(?![\w.(-])")):
            raise self.fault("the name of a layer")
        if not (operator := self.take("(!?)=(?!=)")):
            raise self.fault("'=' or '!='")
        if (value := self._value()) is None:
            raise self.fault("a value in quotation marks")
        token = self._labelled(name[1], value)
        return Not(token) if operator[1] else token

    def _value(self) -> str | None:
        found = self.take(_VALUE)
        return None if found is None else found[1] or found[2] or ""

    def _labelled(self, name: str, value: str) -> Among:
        layer = self._layer(name)
        check_one_token(value, layer.vocabulary)
        token = matched_by(compiled(value, layer.vocabulary), layer)
        if name == "word":
            self._word_values[token] = value
        if not len(token.numbers):
            self.unmet.append((name, layer, value))
        return token

    def _or_split(self, token: Token) -> Pattern:
        """A word that the corpus has only as several tokens, such as German *im*, finds those."""
        if token not in self._word_values:
            return token
        words = WordReader(self._contents.by_layer("word"))
        return either([token, *words.split_alternatives(self._word_values[token])])

    def _layer(self, name: str) -> Layer:
        contents = self._contents
        layers = dict(contents.layers)
        if contents.syntax:
            layers.setdefault("relation", contents.syntax.relations)
        if name in layers:
            return layers[name]
        if tags := tags_of(contents):
            layers["tag"] = tags
        if name not in layers:
            advice = "" if tags else f". Tags and lemmas need {WHERE_TAGS_ARE}"
            raise ValueError(
                f"the corpus has no layer {name!r}; it has {', '.join(layers)}{advice}"
            )
        return layers[name]
