"""Stage 1: files and folders in, a stream of prose out. A line of prose is a paragraph."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from foreword.errors import ForewordError, describe_failure
from foreword.files.kinds import OPENING, has_encrypted_parts, skip_reason_for_text
from foreword.files.mail import is_mail, messages_in, unquoted_prose
from foreword.text.fragments import fragments_of
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.spans import blanked
from foreword.text.secrets.unknown_words import IsKnown, near_labels
from foreword.text.syntaxes import PLAIN
from foreword.text.tokens import is_word, tokenise
from foreword.text.wrapping import join_certain_wraps
from foreword_builder.corpus.holdout import divide
from foreword_builder.corpus.passages import Passage, draw, passages_of
from foreword_builder.corpus.prose import marked_up_prose, plain_prose
from foreword_builder.corpus.sources import Warn, syntax_of
from foreword_builder.corpus.text_files import UnusableFileError, read_text
from foreword_builder.recipe import Recipe, Source

_WORD = re.compile(r"[\w']+")
_LONGEST_NOTE = 100_000  # bytes


def read_source(
    source: Source,
    files: list[Path],
    recipe: Recipe,
    held_files: frozenset[Path],
    is_known: IsKnown,
    warn: Warn,
) -> Iterator[tuple[str, str]]:
    """Stretches of whole lines: those to train on, and those held out."""
    for path, text in usable_texts(source, files, warn):
        name = "/".join(path.relative_to(source.path).parts) or path.name
        rng = random.Random(f"{recipe.seed} {name}")
        by_passage = recipe.sample < 1 and syntax_of(path) is PLAIN and not is_mail(str(path))
        if by_passage:
            passages = draw(passages_of(text), recipe.sample, rng)
            prose = plain_prose(passages, recipe.wrapped, is_known)
        else:
            prose = prose_of(path, text, recipe.wrapped, is_known)
        if (path != source.path or source.files) and path.stat().st_size <= _LONGEST_NOTE:
            prose = (_without_lone_words(stretch, is_known) for stretch in prose)
        prose = until_failure(prose, path, warn)
        held_share = float(path in held_files) if held_files else recipe.holdout
        # What has not been sampled by passages is sampled by lines.
        yield from divide(islice(prose, 1 if by_passage else None), recipe.sample, held_share, rng)
        yield from divide(prose, 1, held_share, rng)


def usable_texts(
    source: Source, files: list[Path], warn: Warn
) -> Iterator[tuple[Path, Iterator[str]]]:
    """Each file's text. One that was merely found in a folder is skipped if it is not writing."""
    for path in files:
        was_named = path == source.path and not source.files
        text = _mail_text(path) if is_mail(str(path)) else read_text(path, warn)
        text = until_failure(text, path, warn)
        try:
            first = next(text, "")
        except UnusableFileError as error:
            if was_named:
                raise
            warn(f"Skipped: {error}")
            continue
        if not was_named and (skip_reason := _skip_reason_for(path, first)):
            warn(f"Skipped ({skip_reason}): {path}")
        else:
            yield path, chain([first], text)


def until_failure(stretches: Iterator[str], path: Path, warn: Warn) -> Iterator[str]:
    """Yield a file's stretches. If Foreword itself fails on one, name the file and stop."""
    try:
        yield from stretches
    except (ForewordError, MemoryError):
        raise
    except Exception as error:
        warn(f"Skipped: {path} {describe_failure(error)}")


def _skip_reason_for(path: Path, first_stretch: str) -> str | None:
    # A large corpus may quote an encrypted message, and is not its writer's note for all that.
    if len(first_stretch) <= _LONGEST_NOTE and has_encrypted_parts(first_stretch):
        return "encrypted"
    return skip_reason_for_text(first_stretch[:OPENING], syntax_of(path))


def _mail_text(path: Path) -> Iterator[str]:
    """What each message's sender wrote, a paragraph a line."""
    try:
        for message in messages_in(path):
            yield unquoted_prose(message) + "\n\n"
    except OSError as error:
        raise UnusableFileError(f"{path} cannot be read: {error.strerror}.") from None


def prose_of(
    path: Path, text: Iterator[str], wrapped: bool, is_known: IsKnown = bool
) -> Iterator[str]:
    """Without secrets. Unless `is_known` says otherwise, every word counts as known."""
    if is_mail(str(path)):
        return (blanked(part, near_labels(part, is_known)) for part in text)
    if (syntax := syntax_of(path)) is PLAIN:  # in a corpus, each of its lines is a paragraph
        return plain_prose(map(Passage, passages_of(text)), wrapped, is_known)
    return marked_up_prose(text, syntax, is_known)


def _without_lone_words(prose: str, is_known: IsKnown) -> str:
    """In a note, an unknown word that stands in no sentence may be a password."""
    loose = Counter(filter(is_word, tokenise(" ".join(fragments_of(join_certain_wraps(prose))))))
    if not (suspects := [word for word in loose if not is_known(word)]):
        return prose
    uses = Counter(tokenise(prose))
    lone = {word for word in suspects if uses[word] <= loose[word]}
    return _WORD.sub(lambda word: OPAQUE_MARKER if word[0] in lone else word[0], prose)
