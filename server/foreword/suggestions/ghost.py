"""Ghost text: the rest of a word, and the words after it, while the whole is probably right."""

from foreword.context import Context
from foreword.query import Query
from foreword.suggestions.ranking import Ranker, Word
from foreword.text.tokens import normalise
from foreword.vocabulary import FIRST_AFTER_SPACE

_LONGEST_PHRASE = 8  # words
# A word that is added can spoil those before it, and would otherwise cost only one more Tab.
_SURER_TO_EXTEND = 2.5
# A long word will have more chances to be shown, and more to be wrong, so it must be surer.
_USUAL_SAVING, _LARGEST_SAVING, _SAVING_MATTERS = 2.5, 6, 0.6


def ghost_text(ranker: Ranker, query: Query, confidence: float) -> str:
    """What to show after the cursor, if it is about so likely to be right."""
    odds = confidence / (1 - confidence) * query.predict(query.context).overconfidence
    text = _phrase(ranker, query, odds)
    # Before a word that is already written, only the word begun is worth finishing.
    cursor = query.cursor
    if cursor.after.lstrip(" ")[:1].isalpha():
        text = text.partition(" ")[0]
        if len(text) < 2 or cursor.after.split()[0] == cursor.prefix + text:
            return ""
    return text


def _phrase(ranker: Ranker, query: Query, odds: float) -> str:
    context, prefix = query.context, query.cursor.prefix
    if not (best := _best(ranker, query, context, prefix)):
        return ""
    text, probability = best.text[len(prefix) :], best.probability
    # One letter saves nothing, so it is shown only as the start of a phrase.
    saving = min(len(text) - 1, _LARGEST_SAVING)
    caution = (saving / _USUAL_SAVING) ** _SAVING_MATTERS if saving > 0 else 1
    if not _reaches(probability, odds * caution):
        return ""
    shown = text if saving > 0 else ""
    for _ in range(_LONGEST_PHRASE - 1):
        if not _reaches(probability, odds):
            break
        context = context.followed_by(normalise(best.text), best.id)
        distribution = query.predict(context).distribution
        if not (best := _best(ranker, query, context, "")):
            break
        step = best.probability * (1 - float(distribution[:FIRST_AFTER_SPACE].sum()))
        text, probability = f"{text} {best.text}", probability * step
        if not _reaches(probability, odds) or (
            shown and not _reaches(step, odds * _SURER_TO_EXTEND)
        ):
            break
        shown = text
    return shown


def _best(ranker: Ranker, query: Query, context: Context, prefix: str) -> Word | None:
    for best in ranker.ranked(query, context, prefix, 1):
        in_language = not context.foreign or query.uses(best.id) > 0
        if in_language and best.text.startswith(prefix):
            return best
    return None


def _reaches(probability: float, odds: float) -> bool:
    return probability >= odds * (1 - probability)
