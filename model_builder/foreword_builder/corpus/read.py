"""The reading step: turn a source's files into prose, with a line for each paragraph."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from foreword.errors import ForewordError, describe_failure
from foreword.files.kinds import OPENING_CHARACTERS, has_encrypted_parts, skip_reason_for_text
from foreword.files.mail import is_mail, messages_in, unquoted_prose
from foreword.text.fragments import fragments_of
from foreword.text.markers import OPAQUE_MARKER
from foreword.text.secrets.spans import blanked
from foreword.text.secrets.unknown_words import IsKnown, unknown_words_near_labels
from foreword.text.syntaxes import PLAIN
from foreword.text.tokens import is_word, tokenise
from foreword.text.wrapping import join_unambiguous_wraps
from foreword_builder.corpus.holdout import sample_and_hold_out
from foreword_builder.corpus.passages import Passage, passages_of, sample_passages
from foreword_builder.corpus.prose import marked_up_prose, plain_prose
from foreword_builder.corpus.sources import Warn, syntax_of
from foreword_builder.corpus.text_files import UnusableFileError, read_text
from foreword_builder.recipe import Recipe, Source

_WORD = re.compile(r"[\w']+")
_LONGEST_NOTE = 100_000  # bytes; a file this small, found in a folder, may be a private note


def read_source(
    source: Source,
    files: list[Path],
    recipe: Recipe,
    held_out_files: frozenset[Path],
    is_known: IsKnown,
    warn: Warn,
) -> Iterator[tuple[str, str]]:
    """Yield a source's prose in segments, each as a pair of training text and held-out text."""
    for path, text in usable_texts(source, files, warn):
        name = "/".join(path.relative_to(source.path).parts) or path.name
        rng = random.Random(f"{recipe.seed} {name}")
        by_passage = recipe.sample < 1 and syntax_of(path) is PLAIN and not is_mail(str(path))
        if by_passage:
            passages = sample_passages(passages_of(text), recipe.sample, rng)
            prose = plain_prose(passages, recipe.wrapped, is_known)
        else:
            prose = prose_of(path, text, recipe.wrapped, is_known)
        was_named = path == source.path and not source.files
        if not was_named and path.stat().st_size <= _LONGEST_NOTE:
            prose = (_without_unconfirmed_words(segment, is_known) for segment in prose)
        prose = until_failure(prose, path, warn)
        held_out_share = float(path in held_out_files) if held_out_files else recipe.holdout
        # Sample by lines whatever was not sampled by passages: the first passage, or everything.
        unsampled = islice(prose, 1 if by_passage else None)
        yield from sample_and_hold_out(unsampled, recipe.sample, held_out_share, rng)
        yield from sample_and_hold_out(prose, 1, held_out_share, rng)


def usable_texts(
    source: Source, files: list[Path], warn: Warn
) -> Iterator[tuple[Path, Iterator[str]]]:
    """Yield each usable file with its text, in segments.

    A file that was found in a folder is skipped, with a warning, if it is unreadable or is not
    prose. For a file that the user named, being unreadable is an error.
    """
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


def until_failure(segments: Iterator[str], path: Path, warn: Warn) -> Iterator[str]:
    """Yield a file's segments. If Foreword itself fails on one, warn and skip the rest."""
    try:
        yield from segments
    except (ForewordError, MemoryError):
        raise
    except Exception as error:
        warn(f"Skipped: {path} {describe_failure(error)}")


def _skip_reason_for(path: Path, first_segment: str) -> str | None:
    # Only a small file is skipped for this, since a large corpus may quote an encrypted message.
    if len(first_segment) <= _LONGEST_NOTE and has_encrypted_parts(first_segment):
        return "encrypted"
    return skip_reason_for_text(first_segment[:OPENING_CHARACTERS], syntax_of(path))


def _mail_text(path: Path) -> Iterator[str]:
    """Yield what each message's sender wrote, with a line for each paragraph."""
    try:
        for message in messages_in(path):
            yield unquoted_prose(message) + "\n\n"
    except OSError as error:
        raise UnusableFileError(f"{path} cannot be read: {error.strerror}.") from None


def prose_of(
    path: Path, text: Iterator[str], wrapped: bool, is_known: IsKnown = bool
) -> Iterator[str]:
    """Return a file's prose in segments, without markup, code or secrets.

    A word near a label such as `password` is removed unless `is_known` accepts it. By default,
    every word is known.
    """
    if is_mail(str(path)):
        return (blanked(part, unknown_words_near_labels(part, is_known)) for part in text)
    if (syntax := syntax_of(path)) is PLAIN:  # in a corpus, each of its lines is a paragraph
        return plain_prose(map(Passage, passages_of(text)), wrapped, is_known)
    return marked_up_prose(text, syntax, is_known)


def _without_unconfirmed_words(prose: str, is_known: IsKnown) -> str:
    """Hide the unknown words that occur in no full sentence, since they may be passwords."""
    fragments = " ".join(fragments_of(join_unambiguous_wraps(prose)))
    in_fragments = Counter(filter(is_word, tokenise(fragments)))
    if not (unknown := [word for word in in_fragments if not is_known(word)]):
        return prose
    uses = Counter(tokenise(prose))
    unconfirmed = {word for word in unknown if uses[word] <= in_fragments[word]}
    return _WORD.sub(lambda word: OPAQUE_MARKER if word[0] in unconfirmed else word[0], prose)
