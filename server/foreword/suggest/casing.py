"""Writing a word with the capitals that it, the writer's letters and its place call for."""

from foreword.prediction.context import Context
from foreword.text.case import capitalise, is_shouted, lower
from foreword.text.tokens import normalise


def spell(word: str, prefix: str, context: Context) -> str:
    """It begins with exactly what was typed, unless the word has accents or capitals of its own."""
    typed = normalise(prefix)
    if not typed:
        if context.is_shouting:
            return word.upper()
        return capitalise(word) if context.opens_sentence else word
    if not lower(word).startswith(lower(typed)):
        return in_case_of(prefix, word, context)
    rest = word[len(typed) :]
    if _is_shouted(typed, context):
        keeps_its_case = word.startswith(typed) and not context.is_shouting  # `APIs`, `IPv6`
        return prefix + (rest if keeps_its_case else rest.upper())
    if word.startswith(typed) or word.islower():
        return prefix + rest
    return word  # `London` for `lond`, `GitHub` for `Gith`


def in_case_of(prefix: str, word: str, context: Context) -> str:
    if _is_shouted(prefix, context):
        return word.upper()
    return capitalise(word) if prefix[0].isupper() else word


def _is_shouted(typed: str, context: Context) -> bool:
    return is_shouted(typed) or (context.is_shouting and typed.isupper())
