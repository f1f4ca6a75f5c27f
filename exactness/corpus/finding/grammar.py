"""The operators that queries and tag patterns share: sequence, ``|``, groups and repetition."""

import re
from abc import ABC, abstractmethod
from math import inf

from .patterns import Pattern, Repeated, chained, either

#: How deep brackets may be nested.
DEEPEST = 20
_REPEATS = {"?": (0, 1), "*": (0, inf), "+": (1, inf)}


class PatternReader(ABC):
    """Reads a regular expression whose letters are tokens. A subclass reads those."""

    #: What the text is called in an error.
    kind: str

    def __init__(self, text: str) -> None:
        self.text, self.at, self._depth = text, 0, 0

    def read(self) -> Pattern:
        pattern = self._options()
        if not self.take(r"\Z"):
            raise self.fault("the end")
        return pattern

    @abstractmethod
    def token(self) -> Pattern | None:
        """Read a token, if one comes next."""

    def take(self, expression: str) -> re.Match[str] | None:
        """Move past any space and this expression, if it comes next."""
        if found := re.compile(rf"\s*(?:{expression})").match(self.text, self.at):
            self.at = found.end()
        return found

    def fault(self, expected: str) -> ValueError:
        rest = self.text[self.at :].strip()
        where = f"at {rest!r:.40}" if rest else "at its end"
        return self.malformed(f"{expected} should come {where}")

    def malformed(self, reason: str) -> ValueError:
        return ValueError(f"the {self.kind} {self.text!r:.200} is malformed: {reason}")

    def opens_group(self) -> bool:
        if not self.take(r"\("):
            return False
        self._depth += 1
        if self._depth > DEEPEST:
            raise self.malformed(f"its brackets are nested beyond the limit of {DEEPEST}")
        return True

    def close_group(self) -> None:
        if not self.take(r"\)"):
            raise self.fault("')'")
        self._depth -= 1

    def _options(self) -> Pattern:
        options = [self._chain()]
        while self.take(r"\|"):
            options.append(self._chain())
        return either(options)

    def _chain(self) -> Pattern:
        parts = []
        while part := self._group() or self.token():
            parts.append(self._repeated(part))
        if not parts:
            raise self.fault("a token")
        return chained(parts)

    def _group(self) -> Pattern | None:
        if not self.opens_group():
            return None
        pattern = self._options()
        self.close_group()
        return pattern

    def _repeated(self, part: Pattern) -> Pattern:
        if found := self.take(r"([?*+])"):
            return Repeated(part, *_REPEATS[found[1]])
        if not (found := self.take(r"\{(?!\s*\})\s*(\d{0,9})\s*(,?)\s*(\d{0,9})\s*\}")):
            return part
        if found[3] and not found[2]:
            raise self.malformed(f"{found[0].strip()} should be {{m}} or {{m,n}}, below a billion")
        least = int(found[1] or 0)
        most = int(found[3]) if found[3] else inf if found[2] else least
        if most < least:
            raise self.malformed(f"in {found[0].strip()} the smaller number should come first")
        return Repeated(part, least, most)
