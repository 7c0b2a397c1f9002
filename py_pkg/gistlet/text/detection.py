"""Tells a text's language by its script and then by its function words."""

import re
from collections import Counter

from gistlet.text.lexicon import UNKNOWN, lexicon
from gistlet.text.words import HAN, HIRAGANA, KATAKANA, split_words

_SAMPLE = 6000
_FEW_WORDS = 30
_LATIN = ("en", "es", "pt", "de", "fr", "it", "nl", "tr")
# An ideograph or a syllable says about as much as three letters.
_SCRIPTS = {
    _LATIN: (re.compile("[a-zA-Z\xc0-\u024f]"), 1),
    ("zh",): (re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}]"), 3),
    ("ko",): (re.compile("[\uac00-\ud7af]"), 3),
    ("ru",): (re.compile("[\u0400-\u04ff]"), 1),
    ("ar",): (re.compile("[\u0600-\u06ff]"), 1),
    (UNKNOWN,): (re.compile("[\u0370-\u03ff\u0530-\u05ff\u0900-\u17ff]"), 1),
}
_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]")
_OWN_LETTERS = {"es": "ñ¿¡", "pt": "ãõ", "de": "ßä", "fr": "èœùî", "tr": "ğış"}
_LEAST_FUNCTION_SHARE = 0.18


def detect_language(text: str) -> str:
    """A bare language tag, or "und" when the text is in another language."""
    middle = max(_SAMPLE // 2, len(text) // 2)
    sample = text[: _SAMPLE // 2] + text[middle : middle + _SAMPLE // 2]
    amounts = {
        languages: len(script.findall(sample)) * weight for languages, (script, weight) in _SCRIPTS.items()
    }
    candidates = max(amounts, key=amounts.__getitem__)
    if candidates == ("zh",) and len(_KANA.findall(sample)) * 30 > amounts[candidates]:
        return "ja"
    if candidates != _LATIN:
        return candidates[0]
    words = Counter(split_words(sample))

    def evidence(language: str) -> int:
        function_words = lexicon(language).function_words
        own_letters = sum(map(sample.count, _OWN_LETTERS.get(language, "")))
        return own_letters + sum(count for word, count in words.items() if word in function_words)

    best = max(candidates, key=evidence)
    if evidence(best) > _LEAST_FUNCTION_SHARE * words.total():
        return best
    # Lists, logs and short notes have few function words in any language.
    is_plain_alphabet = (
        sum(count for word, count in words.items() if not word.isascii()) * 20 <= words.total()
    )
    return "en" if is_plain_alphabet and (best == "en" or words.total() < _FEW_WORDS) else UNKNOWN
