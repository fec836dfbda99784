"""Writing a suggested word with the capitals and apostrophes that the writer would use."""

from foreword.prediction.context import Context
from foreword.text.case import capitalise, is_shouted, lower
from foreword.text.cursor import SplitLine, apostrophe_near
from foreword.text.tokens import normalise


def cased(word: str, prefix: str, context: Context) -> str:
    """Return a word in the case that suits the letters typed and its place in the sentence.

    It begins with exactly what was typed, unless the word has accents or capitals of its own.
    """
    typed = normalise(prefix)
    if not typed:
        if context.is_all_caps:
            return word.upper()
        return capitalise(word) if context.opens_sentence else word
    if not lower(word).startswith(lower(typed)):
        return in_case_of(prefix, word, context)
    rest = word[len(typed) :]
    if _is_in_capitals(typed, context):
        keeps_its_case = word.startswith(typed) and not context.is_all_caps  # `APIs`, `IPv6`
        return prefix + (rest if keeps_its_case else rest.upper())
    if word.startswith(typed) or word.islower():
        return prefix + rest
    return word  # `London` for `lond`, `GitHub` for `Gith`


def in_case_of(prefix: str, word: str, context: Context) -> str:
    """Return a word in the case of a prefix that need not be its own, as for a correction."""
    if _is_in_capitals(prefix, context):
        return word.upper()
    return capitalise(word) if prefix[0].isupper() else word


def with_writers_apostrophes(text: str, prefix: str, line: SplitLine) -> str:
    """Give the apostrophes that a suggestion adds to `prefix` the shape that the writer uses."""
    kept = prefix if text.startswith(prefix) else ""
    if "'" not in text[len(kept) :]:
        return text
    return kept + text[len(kept) :].replace("'", apostrophe_near(line))


def _is_in_capitals(typed: str, context: Context) -> bool:
    return is_shouted(typed) or (context.is_all_caps and typed.isupper())
