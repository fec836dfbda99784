"""One model, with its stages and its sources of suggestions. It holds nothing about a request."""

from collections.abc import Callable
from pathlib import Path

from foreword.model.model_file import file_version, open_model
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.query import Chain, Query
from foreword.prediction.stage import Stage
from foreword.results import Completion, Ghost
from foreword.runtime.background import Host
from foreword.settings import Settings
from foreword.stages.correspondents import CorrespondentStage
from foreword.stages.id_mapping import IdMapper
from foreword.stages.neural.stage import NeuralStage
from foreword.stages.ngram import NgramStage
from foreword.stages.personal.stage import PersonalStage
from foreword.stages.spelling_variants import SpellingVariantStage
from foreword.suggest.filters import WordFilter
from foreword.suggest.ghost import GhostWriter, Phrase
from foreword.suggest.lookahead import draft_phrase, likely_endings
from foreword.suggest.ranking import Ranker
from foreword.suggest.sources.apostrophes import ApostropheSource
from foreword.suggest.sources.base import SuggestionSource, listed
from foreword.suggest.sources.compounds import CompoundSource
from foreword.suggest.sources.corrections import CorrectionSource
from foreword.suggest.sources.links import LinkSource
from foreword.suggest.sources.words import WordSource
from foreword.suggest.spelling_model import SpellingModel
from foreword.text.cursor import Cursor
from foreword.text.tokens import normalise
from foreword.workspace.active_block import ActiveBlock


class Pipeline:
    def __init__(self, path: Path, host: Host) -> None:
        """Raises ForewordError if the model cannot be opened. `configure` makes it ready."""
        self.path = path
        self._host = host
        self.edition = file_version(path)
        self._model = open_model(path)
        self.vocabulary = Vocabulary(self._model.lexicon())
        self._spelling_model = SpellingModel(self.vocabulary)
        self._id_mapper = IdMapper(self.vocabulary)
        self._running: dict[str, Stage] = {}

    def configure(self, settings: Settings) -> None:
        vocabulary, id_mapper, spelling = self.vocabulary, self._id_mapper, settings.spelling
        size = settings.neural_size
        has_variants = bool(vocabulary.lexicon.variants)
        # In the order in which they run: each stage's name, whether it is wanted, and its maker.
        stages: list[tuple[str, bool, Callable[[], Stage]]] = [
            ("tables", True, lambda: NgramStage(self._model, vocabulary)),
            ("personal", settings.may_learn, lambda: PersonalStage(vocabulary, id_mapper)),
            (f"neural {size}", settings.neural, lambda: NeuralStage(vocabulary, self._host, size)),
            ("correspondents", settings.may_learn, lambda: CorrespondentStage(vocabulary)),
            (spelling, has_variants, lambda: SpellingVariantStage(vocabulary, id_mapper, spelling)),
        ]
        wanted = {name: make for name, is_wanted, make in stages if is_wanted}
        for name in self._running.keys() - wanted.keys():
            self._running.pop(name).close()
        # One that is running keeps what it has loaded and learned.
        self._running = {name: self._running.get(name) or make() for name, make in wanted.items()}
        self._chain = Chain(vocabulary, tuple(self._running.values()))
        self._reads_ahead = any(stage.reads_ahead for stage in self._chain.stages)

        word_filter = WordFilter(vocabulary, self._spelling_model, settings)
        self._ranker = ranker = Ranker(vocabulary, word_filter)
        self._names = LinkSource(word_filter)
        self._ghost_writer = GhostWriter(ranker, self._names, settings)
        self._sources: list[SuggestionSource] = [
            WordSource(ranker),
            CompoundSource(vocabulary, word_filter),
            ApostropheSource(ranker),
            CorrectionSource(ranker, self._spelling_model),
        ]

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def complete(
        self, place: ActiveBlock, cursor: Cursor, count: int, is_typed: bool
    ) -> Completion:
        query = Query(self._chain, place, cursor, is_typed)
        suggestions = listed([self._names] if cursor.link else self._sources, query, count)
        return Completion(cursor.prefix, suggestions, self._prepare(query, is_typed))

    def ghost(self, place: ActiveBlock, cursor: Cursor) -> Ghost:
        query = Query(self._chain, place, cursor)
        text = self._ghost_writer.text(query)
        if query.is_partial:
            draft_phrase(self._ranker, query)
        return Ghost(text, self._prepare(query, is_typed=True))

    def warm_up(self, place: ActiveBlock, cursor: Cursor) -> None:
        """The writer may be about to type here."""
        if self._reads_ahead:
            query = Query(self._chain, place, cursor, is_typed=False)
            self._prepare(query, is_typed=True)

    def phrases(
        self, place: ActiveBlock, cursor: Cursor, least: float
    ) -> tuple[list[Phrase], bool]:
        """What ghost text would choose among, and whether better is pending. It is for tuning."""
        query = Query(self._chain, place, cursor)
        return list(self._ghost_writer.phrases(query, least)), query.prepare()

    def probability(self, place: ActiveBlock, cursor: Cursor, word: str) -> float:
        """That a word of the model's comes next."""
        query = Query(self._chain, place, cursor)
        distribution = query.predict(query.context).distribution
        spelling = normalise(word)
        if query.context.opens_sentence:
            spelling = self.vocabulary.usual_spelling(spelling)
        (token,) = self.vocabulary.ids_of([spelling])
        ids = {token, self.vocabulary.fallback_ids[token]}
        return sum(float(distribution[i]) for i in ids if i < len(distribution))

    def _prepare(self, query: Query, is_typed: bool) -> bool:
        """Whether a better answer is pending."""
        if not (self._reads_ahead and is_typed) or query.cursor.link or query.context.foreign:
            return query.prepare()
        was_partial = query.is_partial  # ghost text that holds still has asked for nothing
        return query.prepare(likely_endings(self._ranker, query)) and was_partial
