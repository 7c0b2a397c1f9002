"""Removes what is not content: invisible characters, HTML and inline Markdown.

Every pattern is bounded or cannot rescan, so time stays linear on any input.
"""

import html
import re
import unicodedata

from gistlet.text.tracked import TrackedText

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]+"
    "|(?<![^\x00-\u052f])[\u200c\u200d]+"  # joiners carry meaning only in emoji and in joining scripts
)
_LINE_END = re.compile("\r\n?|[\x0b\x85\u2028]")
_PARAGRAPH_END = re.compile("[\x0c\u2029]")
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_UNCOMPOSED = re.compile(".[\u0300-\u036f\u3099\u309a\u1160-\u11ff]{1,8}")
_LIGATURE = re.compile("[\ufb00-\ufb06]")

_HIDDEN_NAMES = "script|style|nav|footer|head|noscript|svg|figcaption|template"
_HIDDEN_ELEMENT = re.compile(
    rf"<({_HIDDEN_NAMES})(?:\s[^<>]*)?>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>|<!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->|<!doctype[^<>]*>",
    re.IGNORECASE,
)
_BLOCK_NAMES = (
    "p|div|h[1-6]|li|ul|ol|tr|table|tbody|thead|section|article|main|header|aside|blockquote|pre|body"
    "|html|hr|figure|form"
)
_INLINE_NAMES = (
    "a|b|i|u|s|em|strong|span|code|img|sup|sub|small|mark|abbr|cite|time|font|td|th|iframe|input|button"
    "|svg|video|meta|link"
)
_TAG = re.compile(rf"</?(?:({_BLOCK_NAMES})|(br)|{_INLINE_NAMES})(?:[\s/][^<>]*)?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n){1,40}---\n")
_IMAGE = re.compile(r"!\[[^\[\]\n]{0,300}\]\([^()\s]{0,2000}(?: \"[^\"\n]{0,200}\")?\)")
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\((?:[^()\s]|\([^()\s]{0,100}\)){0,2000}(?: \"[^\"\n]{0,200}\")?\)")
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*_`])(\*{1,3}|_{1,3}|`|~~)(?=[^\s*_`~])([^*`]{1,300}?)(?<=\S)\1(?![A-Za-z0-9*])"
)
_TYPEWRITER_QUOTE = re.compile(r"(?<![\w`])(?:`` ?([^`\n]{1,300}?) ?''|` ?([^`\n]{1,300}?) ?')(?![\w`'])")
_QUOTE_MARKER = re.compile(r"^ {0,3}(?:> ?)+", re.MULTILINE)
_CITATION = re.compile(
    r"(?:(?<=[.,;!?)\"”])| )\[(?:\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,5}|citation needed|edit)\]"
)
_TRANSCRIBER_MARK = re.compile(
    r"\{(?:disfmarker|vocalsound|nonvocalsound|gap|pause|comment)\} ?|\[(?:[Mm]usic|[Aa]pplause"
    r"|[Ll]aughter|[Ii]naudible)\] ?"
)
_SUBTITLE_CUE = re.compile(r"\AWEBVTT\n|\n?^(?:\d+\n)?[\d:.,]{8,12} --> [\d:.,]{8,12}.*\n", re.MULTILINE)


def strip_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def is_blank(text: str) -> bool:
    return not strip_invisible(text).strip()


def clean(text: str) -> TrackedText:
    tracked = TrackedText(text)
    tracked.replace(_INVISIBLE, "")
    tracked.replace(_LINE_END, "\n")
    tracked.replace(_HIDDEN_ELEMENT, "")
    tracked.replace(_TAG, lambda tag: "\n\n" if tag[1] else "\n" if tag[2] else "")
    tracked.replace(_ENTITY, lambda entity: strip_invisible(html.unescape(entity[0])))
    tracked.replace(_PARAGRAPH_END, "\n\n")
    tracked.replace(_ODD_SPACE, " ")
    tracked.replace(_UNCOMPOSED, lambda letter: unicodedata.normalize("NFC", letter[0]))
    tracked.replace(_LIGATURE, lambda letters: unicodedata.normalize("NFKC", letters[0]))
    for noise in (_FRONT_MATTER, _SUBTITLE_CUE, _QUOTE_MARKER, _IMAGE):
        tracked.replace(noise, "")
    tracked.replace(_LINK, lambda link: link[1])
    tracked.replace(_EMPHASIS, lambda emphasis: emphasis[2])
    tracked.replace(_TYPEWRITER_QUOTE, lambda quote: f"“{quote[1]}”" if quote[1] else f"‘{quote[2]}’")
    tracked.replace(_CITATION, "")
    tracked.replace(_TRANSCRIBER_MARK, "")
    return tracked
