"""Ghost text: the rest of a word, and the words after it, while the whole is probably right."""

from collections.abc import Callable

from foreword.stage import Context, Distribution
from foreword.suggestions.ranking import Ranker, Suggestion
from foreword.text.tokens import normalise
from foreword.vocabulary import FIRST_AFTER_SPACE

_LONGEST_PHRASE = 8  # words
# A word that is added can spoil those before it, and would otherwise cost only one more Tab.
_SURER_TO_EXTEND = 2.5
# A long word will have more chances to be shown, and more to be wrong, so it must be surer.
_USUAL_SAVING, _LARGEST_SAVING, _SAVING_MATTERS = 2.5, 6, 0.6


def ghost_text(
    ranker: Ranker,
    predict: Callable[[Context], Distribution],
    context: Context,
    prefix: str,
    odds: float,
) -> str:
    """What to show after the prefix, if its odds of being right are about so good."""
    if not (best := _best(ranker, context, predict(context), prefix)):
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
        context = context.followed_by(normalise(best.text), best.word)
        distribution = predict(context)
        if not (best := _best(ranker, context, distribution, "")):
            break
        step = best.probability * (1 - float(distribution[:FIRST_AFTER_SPACE].sum()))
        text, probability = f"{text} {best.text}", probability * step
        if not _reaches(probability, odds) or (
            shown and not _reaches(step, odds * _SURER_TO_EXTEND)
        ):
            break
        shown = text
    return shown


def _best(
    ranker: Ranker, context: Context, distribution: Distribution, prefix: str
) -> Suggestion | None:
    for best in ranker.ranked(context, distribution, prefix, 1):
        in_language = not context.foreign or ranker.word_filter.is_the_writers(best.word)
        if in_language and best.text.startswith(prefix):
            return best
    return None


def _reaches(probability: float, odds: float) -> bool:
    return probability >= odds * (1 - probability)
