"""English noun phrases that can serve as a title, such as "New law imposing restrictions on social media"."""

from collections.abc import Iterator

from gistlet.editing.grammar import ARTICLES, AUXILIARIES, is_verb
from gistlet.editing.headlines import without_articles
from gistlet.editing.tokens import Tokens
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import word_set

_FEWEST_WORDS = 6
# After another noun, "for", "to" and the like may belong to the verb: "blamed the mayor for the crash".
_TAKES_A_COMPLEMENT = word_set(
    """plan plans proposal petition campaign fight battle bid call process scheme search inquiry investigation
    dispute law bill tax deal agreement framework approach method model algorithm technique system tool"""
)
_COMPLEMENTS = word_set("for to against on over into with")
_LINKS = _COMPLEMENTS | word_set("of in at")
_NAMES_NOTHING = word_set("number combination variety series range set kind part rest result lot couple")
_UNREAL = word_set("never hoax cancelled canceled averted avoided prevented fiction")


def titles(sentence: str, words: Lexicon) -> Iterator[str]:
    """A title takes its subject for real, so nothing in the sentence may put that in doubt."""
    if words.language != "en" or not _UNREAL.isdisjoint((tokens := Tokens(sentence, words)).words):
        return
    for start, word in enumerate(tokens.words):
        opens_a_phrase = word in ARTICLES and tokens.word(start + 1) not in _NAMES_NOTHING
        if opens_a_phrase and not tokens.is_enclosed[start] and not _is_in_doubt(tokens, start):
            for end in _object_ends(tokens, start) if start else _subject_ends(tokens):
                if (
                    end - start >= _FEWEST_WORDS
                    and tokens.is_content(end - 1)
                    and not tokens.is_enclosed[end]
                ):
                    phrase = sentence[tokens.matches[start + 1].start() : tokens.matches[end - 1].end()]
                    yield without_articles(phrase)


def _is_in_doubt(tokens: Tokens, end: int) -> bool:
    return not tokens.lexicon.hedges.isdisjoint(tokens.words[:end]) or tokens.is_limited(0, end)


def _subject_ends(tokens: Tokens) -> Iterator[int]:
    """Only an auxiliary shows for sure where a subject ends."""
    end = next((at for at, word in enumerate(tokens.words) if word in AUXILIARIES), 0)
    is_simple = {"who", "which", "that", "and", ","}.isdisjoint(tokens.words[:end])
    if end and is_simple and not tokens.has_verb(0, end) and not tokens.qualifies(0, end):
        yield end
    if end and tokens.word(1) in _TAKES_A_COMPLEMENT:
        yield from (early for early in _linked_ends(tokens, 0) if early < end)


def _object_ends(tokens: Tokens, start: int) -> Iterator[int]:
    """Elsewhere the phrase could be the subject of a verb that its form does not give away."""
    before = tokens.word(start - 1)
    opens_a_clause = before in tokens.grammar.reporting - {"announced"}
    is_object = (is_verb(before) and not opens_a_clause) or before in _LINKS | {"by"}
    if is_object and tokens.has_verb(0, start):
        yield from _linked_ends(tokens, start)


def _linked_ends(tokens: Tokens, start: int) -> Iterator[int]:
    """Where a noun and the phrases tied to it can stop."""
    is_linked = False
    for at in range(start + 2, tokens.stop + 1):
        word = tokens.word(at) if at < tokens.stop else ""
        if tokens.qualifies(at, at + 1) or tokens.is_limited(start, at) or is_verb(word):
            return
        if word in ARTICLES or (word and tokens.is_content(at)):
            continue
        is_boundary = word in ("", ",", "while", "after", "which", "in", "at") and not (
            word == "," and tokens.is_content(at + 1)
        )
        if is_linked and is_boundary and tokens.word(at - 2) != "to":
            yield at
        is_complement = word in _COMPLEMENTS and tokens.word(at - 1) in _TAKES_A_COMPLEMENT
        if not (word == "of" or is_complement or (is_linked and word in _LINKS)):
            return
        is_linked = True
