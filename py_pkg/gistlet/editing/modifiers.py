"""Which single English words and small groups of them a sentence can lose without changing its claim."""

import re

from gistlet.editing.grammar import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FILLERS,
    FLOURISHES,
    PRIVATIVES,
    is_participle,
    is_verb,
)
from gistlet.editing.tokens import Tokens
from gistlet.text.words import word_set

_TIME = re.compile(
    r"(?:(?:on|earlier|later) )*(?:(?:this|last) (?:week|weekend|month|morning|night)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day(?: (?:morning|afternoon|evening|night))?)"
)
_PADDING = re.compile(
    r"an? (?:number|series|range|variety|great deal) of|the (?:offence|offense|city|town|village) of"
)
_PADDING_BEFORE_A_GERUND = re.compile(r"the (?:problem|task|issue|process) of")
_ADJECTIVE = re.compile(
    r"\w{3,}(?:al|ous|ive|ful|ic|ing|ed|ern|ent|ant|able|ish|y)|\w+(?:-\w+)+|old|young|big|small|large|long|deep|top"
)
_NEEDS_WHAT_FOLLOWS = word_set("of since until than later earlier late early next and or that , .") | {""}
_REST_OF_A_DATE = word_set("and or of morning afternoon evening night week last next")
_MOST_MODIFIERS = 4


def is_empty(tokens: Tokens, start: int, end: int) -> bool:
    """Words that carry no fact, or a day that means nothing away from the text's date."""
    gone, before, following = tokens.phrase(start, end), tokens.word(start - 1), tokens.word(end)
    if tokens.is_limited(tokens.clause_start(start), start) or start == 0:
        return False
    if _PADDING.fullmatch(gone):
        return tokens.is_content(end) and following[0].isalpha()
    if _PADDING_BEFORE_A_GERUND.fullmatch(gone):
        return following.endswith("ing")
    if gone in FLOURISHES:
        is_attributive = before in (
            ("a",) if gone == "novel" else DETERMINERS - {"another"}
        ) or before.endswith("'s")
        is_before_noun = (
            tokens.is_content(end) and not is_verb(following) and not tokens.is_limited(end, end + 1)
        )
        return is_attributive and is_before_noun and not tokens.is_name(start)
    if before in _NEEDS_WHAT_FOLLOWS or before in tokens.grammar.prepositions:
        return False
    if gone in FILLERS:
        return (
            not tokens.is_name(start)
            and before not in DETERMINERS - {"a", "an"}
            and following not in ("and", "a")
        )
    after = end + (following == ",")
    is_part_of_a_date = (
        tokens.is_name(after) or tokens.word(after)[:1].isdigit() or following in _REST_OF_A_DATE
    )
    is_dated_figure = any(word[0].isdigit() for word in tokens.words[:start]) and not gone.endswith("day")
    is_circumstance = (
        tokens.is_past(start, tokens.clause_start(start)) and before not in AUXILIARIES | DETERMINERS
    )
    return bool(_TIME.fullmatch(gone)) and is_circumstance and not is_part_of_a_date and not is_dated_figure


def is_optional_grammar(tokens: Tokens, start: int, end: int) -> bool:
    gone, before = tokens.phrase(start, end), tokens.word(start - 1)
    if gone in ("has", "have"):
        is_finite = before not in AUXILIARIES and before != "to"
        return is_participle(tokens.word(end)) and is_finite and "since" not in tokens.words
    if gone == "that":
        return before in tokens.grammar.reporting or before in tokens.lexicon.hedges
    return before == "," and bool(re.fullmatch("(?:who|which) (?:is|are|was|were)", gone))


def is_modifier(tokens: Tokens, start: int, end: int) -> bool:
    """Adjectives before a noun that stays, or a title before a name."""
    gone, before = tokens.words[start:end], tokens.word(start - 1)
    described = [word for word in gone[gone[0] in DETERMINERS :] if word != ","]
    is_plain = (
        all(
            tokens.lexicon.is_content(word) and (word[0].isalpha() or word.endswith("-old"))
            for word in described
        )
        and gone[0] != ","
    )
    if not (
        0 < len(described) <= _MOST_MODIFIERS
        and is_plain
        and tokens.is_content(end)
        and tokens.word(end)[0].isalpha()
    ):
        return False
    changes_meaning = not PRIVATIVES.isdisjoint(gone) or any(
        word.startswith(("ex-", "non-", "anti-")) for word in gone
    )
    if (
        changes_meaning
        or tokens.is_limited(tokens.clause_start(start), end)
        or not (tokens.grammar.prepositions | tokens.grammar.joiners).isdisjoint(gone)
    ):
        return False
    are_adjectives = all(map(_ADJECTIVE.fullmatch, described))
    if not tokens.is_name(end):
        # "A heart attack" is not "an attack", and "small dogs" are not all dogs.
        is_specific = gone[0] not in DETERMINERS and (before in DETERMINERS or before.endswith("'s"))
        is_a_kind = before in ("a", "an") and not tokens.is_past(tokens.stop)
        has_name = any(map(tokens.is_name, range(start, end)))
        return (
            is_specific
            and are_adjectives
            and not is_a_kind
            and not has_name
            and not is_verb(tokens.word(end))
        )
    if before.endswith("'s"):
        return are_adjectives and not tokens.is_name(end - 1)
    opens_phrase = not tokens.is_content(start - 1) or is_verb(before) or len(gone) == 1
    is_title = not tokens.is_name(end - 1) and not gone[-1].endswith("s") and "," not in gone
    is_part_of_a_clause = tokens.has_verb(start, end) and gone[0] not in FLOURISHES
    return (
        opens_phrase
        and is_title
        and not is_part_of_a_clause
        and not tokens.word(end).endswith("'s")
        and before not in ARTICLES
    )
