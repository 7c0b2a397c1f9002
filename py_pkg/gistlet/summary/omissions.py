"""Judges whether words can leave a sentence without changing what the rest claims."""

import re
from collections.abc import Iterator, Sequence

from gistlet.summary import grammar as english
from gistlet.summary.grammar import GRAMMARS, is_participle, is_superlative, is_verb
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import fold

TOKEN = re.compile(
    r"(?:[A-Z]\.){2,}(?!$)|[$£€#@]?\w+(?:(?:[-'’./&]|(?<=\d)[,:](?=\d))\w+)*(?:%|#|(?<=s)['’](?= [a-z]))?|\S"
)

_DASHES = ("-", "–", "—")
_PAUSES = (",", ";", *_DASHES)
_APPOSITIVE_OPENINGS = english.ARTICLES | {
    "one",
    "from",
    "of",
    "aged",
    "now",
    "known",
    "also",
    "such",
    "with",
    "along",
    "at",
    "especially",
    "particularly",
}
_SCENE_SETTERS = english.word_set(
    "on after during while although though despite as following last earlier today yesterday because"
)
_CLAUSE_OPENERS = ("after", "despite", "amid", "following", "because")
_PHRASE_OPENERS = ("in", "on", "at", "during", "near", "inside", "across", "when", "while", "before")
_TIME = re.compile(
    r"(?:(?:on|earlier|later) )*(?:(?:this|last) (?:week|weekend|month|morning|night)|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?: (?:morning|afternoon|evening|night))?)"
)
_PADDING = re.compile(
    r"an? (?:number|series|total|range|variety) of|the (?:problem|task|issue|offence|process|use|city|town|state) of"
)
_FEWEST_WORDS = 5


class Omissions:
    """Positions count the sentence's tokens; a span runs from `start` up to `end`."""

    def __init__(self, sentence: str, words: Lexicon) -> None:
        self.tokens = list(TOKEN.finditer(sentence))
        self.words = [fold(token[0]) for token in self.tokens]
        self._is_enclosed = [is_open(sentence[: token.start()]) for token in self.tokens] + [False]
        self._lexicon = words
        self._grammar = GRAMMARS[words.language]
        self._is_english = words.language == "en"
        self.stop = len(self.words) - (self.words[-1] in ".!")
        self.claim_end = self._attribution_start()
        """Where the statement ends, and a closing ", police said" begins."""

    def allows(self, start: int, end: int) -> bool:
        if end > self.claim_end or self._is_enclosed[start] or self._is_enclosed[end]:
            return False
        if self._is_inset(start, end) or self._is_ending(start, end):
            return True
        if not self._is_english or self._qualifies(start, end):
            return False
        return any(
            is_kind(start, end)
            for is_kind in (
                self._is_empty,
                self._is_optional_grammar,
                self._is_introduction,
                self._is_phrase,
                self._is_modifier,
            )
        )

    def evident(self, *, with_phrases: bool = False) -> Iterator[tuple[int, int]]:
        """The omissions whose bounds are plain to see, so that no model need vouch for the grammar."""
        for start, word in enumerate(self.words[: self.claim_end]):
            ends = [
                end
                for end in range(start + 1, start + 5)
                if end <= self.claim_end and self._is_empty(start, end)
            ][-1:]
            closers = [
                end + 1
                for end in range(start + 1, self.claim_end)
                if self.words[end] == (word if start else ",")
            ]
            if closers and (start == 0 or (word in _PAUSES and self._resumes(closers[0], word))):
                ends += closers[:1]
            elif word in _PAUSES or word in _CLAUSE_OPENERS + _PHRASE_OPENERS * with_phrases:
                ends += (
                    [self.claim_end] if self._has_verb(1, start) or not (closers or self._is_english) else []
                )
            yield from ((start, end) for end in ends if self.allows(start, end))

    def _resumes(self, position: int, pause: str) -> bool:
        """Whether the main clause plainly goes on here, after an aside."""
        following = self.word(position)
        return pause in _DASHES or is_verb(following) or following in self._grammar.reporting

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def _attribution_start(self) -> int:
        commas = [position for position, word in enumerate(self.words) if word == ","]
        for comma in reversed(commas[-3:]):
            clause = self.words[comma + 1 : self.stop]
            is_clause_of_its_own = (
                clause
                and clause[0] in self._grammar.relatives | self._grammar.joiners | self._grammar.contrasts
            )
            if (
                len(clause) < 14
                and not is_clause_of_its_own
                and self._grammar.reporting.intersection(clause)
                and "that" not in clause
            ):
                return comma
        return self.stop

    def _is_inset(self, start: int, end: int) -> bool:
        """Set off on both sides: by brackets, dashes or commas."""
        opener, closer = self.word(start), self.word(end - 1)
        if opener == "(" and closer == ")":
            return not self._qualifies(start, end)
        if opener not in _PAUSES or opener not in (closer, self.word(end)) or end - start < 2:
            return False
        if self.word(start + 1) in self._grammar.relatives:
            return True
        if opener in _DASHES:
            return (
                closer == opener and not self._qualifies(start, end) and not self.word(start + 1)[0].isdigit()
            )
        is_age = self.word(start + 1).isdigit() and end - start <= 3 and self._is_name(start - 1)
        is_in_list = (
            self.word(end + (closer != ",")) in ("and", "or") or "," in self.words[max(0, start - 2) : start]
        )
        return (
            (is_age or (self._is_appositive(start) and not is_in_list))
            and not self._qualifies(start, end)
            and self.word(end) not in self._grammar.relatives
        )

    def _is_appositive(self, pause: int) -> bool:
        first = self.word(pause + 1)
        follows_introduction = (
            self.words[0] in _SCENE_SETTERS | self._grammar.prepositions | {"if", "when"}
            and "," not in self.words[:pause]
        )
        return (
            self._is_english
            and not follows_introduction
            and (
                first in _APPOSITIVE_OPENINGS
                or (is_participle(first) and self.word(pause + 2) in self._grammar.prepositions | {"as"})
                or first.endswith(("ing", "'s"))
            )
        )

    def _is_ending(self, start: int, end: int) -> bool:
        """An afterthought that runs to the end of the statement."""
        if end != self.claim_end or start < _FEWEST_WORDS or self.word(start - 1) in _PAUSES:
            return False
        is_paused = self.word(start) in _PAUSES
        first = self.word(start + is_paused)
        if is_paused and first in self._grammar.relatives:
            return self._is_complete(start) and not self._grammar.contrasts.intersection(
                self.words[start:end]
            )
        if self._qualifies(start, end) or not self._is_complete(start):
            return False
        if is_paused and (
            first in self._grammar.joiners or self._is_appositive(start) or self.word(start) == ";"
        ):
            is_in_list = "," in self.words[max(0, start - 4) : start]
            return not is_in_list and (first in ("and", "with") or not self._is_limited(0, start))
        opens = first in self._grammar.joiners | self._grammar.prepositions | self._grammar.relatives
        is_time = _TIME.fullmatch(" ".join(self.words[start:end]))
        return bool(opens or is_time) and self._can_end_at(start)

    def _can_end_at(self, position: int) -> bool:
        last = self.word(position - 1)
        is_hanging = not self._lexicon.is_content(last) or last in english.LEANS_FORWARD
        is_range = self.word(position) in ("to", "and") and (
            "from" in self.words[max(0, position - 6) : position] or last[-1:].isdigit()
        )
        is_condition = (
            self.word(position) in ("when", "while", "before", "in", "with", "for", "under")
            and self._is_english
            and not any(
                word in ("was", "were", "has", "have") or (is_verb(word) and word not in english.AUXILIARIES)
                for word in self.words[:position]
            )
        )
        return not (is_hanging or is_range or is_condition or self._is_limited(0, position))

    def _is_complete(self, position: int) -> bool:
        """Whether the words before it can hold a main clause."""
        opens_dependent = (
            self.words[0] in _SCENE_SETTERS | self._grammar.prepositions | {"if", "when", "unless"}
            or self.words[0].endswith("ing")
            or (is_participle(self.words[0]) and self.word(1) == "by")
        )
        if not opens_dependent:
            return True
        return "," in self.words[: position - 2] and (
            not self._is_english
            or self._has_verb(self.words.index(","), position)
            or "we" in self.words[:position]
        )

    def _is_empty(self, start: int, end: int) -> bool:
        """Words that carry no fact."""
        gone, following = self.words[start:end], self.word(end)
        if _PADDING.fullmatch(" ".join(gone)):
            return (
                self._lexicon.is_content(following)
                and (gone[0] != "the" or following.endswith("ing") or self._is_name(end))
                and not following.isdigit()
                and start > 0
            )
        if len(gone) == 1 and gone[0] in english.FLOURISHES:
            is_attributive = self.word(start - 1) in english.DETERMINERS or self.word(start - 1).endswith(
                "'s"
            )
            is_plain = (
                self._lexicon.is_content(following) and not is_verb(following) and not self._is_name(start)
            )
            return (
                is_attributive
                and is_plain
                and not self._is_limited(0, end + 1)
                and (gone[0] != "novel" or self.word(start - 1) == "a")
            )
        is_filler = english.FILLERS.issuperset(gone) or _TIME.fullmatch(" ".join(gone))
        is_dated = self.word(end + (following == ","))[:1].isdigit() or (
            self._is_name(end + (following == ",")) and gone[-1].endswith("day")
        )
        return (
            bool(is_filler)
            and not is_dated
            and self._stands_alone(start)
            and not self._is_limited(0, start)
            and not self._is_name(start) * (gone[0] in english.FILLERS)
        )

    def _is_optional_grammar(self, start: int, end: int) -> bool:
        gone, before = " ".join(self.words[start:end]), self.word(start - 1)
        if gone in ("has", "have"):
            return (
                is_participle(self.word(end))
                and before not in english.AUXILIARIES | {"to"}
                and "since" not in self.words
            )
        is_reduced_relative = bool(re.fullmatch("(?:who|which) (?:is|are|was|were)", gone)) and before == ","
        return is_reduced_relative or (
            gone == "that" and before in self._grammar.reporting | self._lexicon.hedges
        )

    def _stands_alone(self, position: int) -> bool:
        before = self.word(position - 1)
        return before not in self._grammar.prepositions | english.DETERMINERS - {"a", "an"} | {
            "of",
            "since",
            "until",
            "later",
            "earlier",
            "late",
            "early",
            "next",
            "and",
            "that",
            ",",
            "",
        }

    def _is_introduction(self, start: int, end: int) -> bool:
        if (
            start > 0
            or self.word(end - 1) != ","
            or "," in self.words[: end - 1]
            or "," in self.words[end : end + 2]
        ):
            return False
        sets_scene = (
            self.words[0] in _SCENE_SETTERS
            or self.words[0].endswith("ing")
            or self.words[:2] == ["in", "this"]
        )
        is_referred_to = any(map(self._is_name, range(1, end))) and english.PRONOUNS.intersection(
            self.words[end : end + 3]
        )
        return sets_scene and not is_referred_to and not self._is_limited(end, self.stop)

    def _is_phrase(self, start: int, end: int) -> bool:
        """A prepositional phrase or a side clause in mid-sentence."""
        first, following = self.word(start), self.word(end)
        if start == 0 or not self._can_end_at(start):
            return False
        if first in ("who", "which", "that"):
            # "A mother who ran" is a mother, but "drivers who drink" are not all drivers.
            return (
                self.words[0] in ("a", "an")
                and following in english.AUXILIARIES
                and not self._has_verb(0, start)
            )
        resumes = following in self._grammar.joiners | {"in", "on", "at", "during", ",", "but"}
        is_plain = (
            end - start <= 8
            and not self._has_verb(start, end)
            and not {",", "that", *self._grammar.joiners, *self._grammar.relatives}.intersection(
                self.words[start:end]
            )
        )
        return first in self._grammar.prepositions - {"to"} and resumes and following != "and" and is_plain

    def _is_modifier(self, start: int, end: int) -> bool:
        """Words before a noun that stays."""
        gone, before = self.words[start:end], self.word(start - 1)
        described = gone[1:] if gone[0] in english.DETERMINERS else gone
        is_plain = (
            all(word == "," or (self._lexicon.is_content(word) and word[0].isalpha()) for word in described)
            and gone[0] != ","
        )
        changes_meaning = english.PRIVATIVES.intersection(gone) or any(
            word.startswith(("ex-", "non-", "anti-")) for word in gone
        )
        if not (
            0 < len(described) <= 4
            and is_plain
            and self._lexicon.is_content(self.word(end))
            and self.word(end)[0].isalpha()
        ):
            return False
        if (
            changes_meaning
            or self._is_limited(max(0, start - 6), end)
            or self._lexicon.negations.intersection(self.words[:start])
        ):
            return False
        if self._is_name(end):
            # A title may go, but not part of a name, the verb before it, or the owner in "Smith's Tom".
            opens_phrase = (
                start == 0 or not self._lexicon.is_content(before) or before.endswith("'s") or len(gone) == 1
            )
            is_title = (
                not self.tokens[end - 1][0].istitle()
                and not self.tokens[end - 1][0].isupper()
                and (not self._has_verb(start, end) or gone[0] in english.FLOURISHES)
                and "," not in gone
            )
            return (
                opens_phrase
                and is_title
                and not self.word(end).endswith("'s")
                and before not in english.ARTICLES
            )
        is_specific = described == gone and (before in english.DETERMINERS or before.endswith("'s"))
        return is_specific and not is_verb(self.word(end)) and not any(map(self._is_name, range(start, end)))

    def _is_name(self, position: int) -> bool:
        return 0 <= position < len(self.tokens) and self.tokens[position][0][0].isupper()

    def _has_verb(self, start: int, end: int) -> bool:
        return any(map(is_verb, self.words[start:end]))

    def _qualifies(self, start: int, end: int) -> bool:
        """Whether the span may deny, doubt, attribute or contradict the rest."""
        markers = (
            self._lexicon.negations | self._lexicon.hedges | self._grammar.reporting | self._grammar.contrasts
        )
        return not markers.isdisjoint(self.words[start:end])

    def _is_limited(self, start: int, end: int) -> bool:
        limits = self._grammar.limits | self._lexicon.negations
        return any(
            word in limits or (self._is_english and is_superlative(word)) for word in self.words[start:end]
        )


def is_open(text: str) -> bool:
    """Whether it ends inside quotation marks or brackets. Quoted words are never edited."""
    singles = len(re.findall(r"(?<!\w)['‘](?=\w)", text)) > len(re.findall(r"(?<=\S)['’](?!\w)", text))
    pairs: Sequence[str] = ("()", "“”", "«»", "[]", "「」", "（）")
    return (
        singles
        or text.count('"') % 2 == 1
        or any(text.count(left) > text.count(right) for left, right in pairs)
    )
