"""One model's pipeline: the stages that predict the next token, and the sources that use them."""

from collections.abc import Callable
from pathlib import Path

from foreword.model.model_file import file_version, open_model
from foreword.model.vocabulary import Vocabulary
from foreword.prediction.query import Chain, Query
from foreword.prediction.request import Request, RequestKind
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
from foreword.suggest.ghost import GhostWriter, LinkGhostWriter, Phrase, PhraseGhostWriter
from foreword.suggest.lookahead import draft_phrase, likely_endings
from foreword.suggest.ranking import Ranker
from foreword.suggest.sources.apostrophes import ApostropheSource
from foreword.suggest.sources.base import SuggestionSource
from foreword.suggest.sources.combining import InWritersStyle, Merged, concatenated
from foreword.suggest.sources.compounds import CompoundSource
from foreword.suggest.sources.corrections import CorrectionSource
from foreword.suggest.sources.links import LinkSource
from foreword.suggest.sources.snippets import SnippetSource
from foreword.suggest.sources.words import WordSource
from foreword.suggest.spelling_model import SpellingModel
from foreword.text.tokens import normalise
from foreword.workspace.active_block import ActiveBlock


class Pipeline:
    """Answers requests with one model. The settings decide which stages it runs."""

    def __init__(self, path: Path, host: Host) -> None:
        """Open a model, or raise ForewordError. Call `configure` before the first request."""
        self.path = path
        self._host = host
        self.file_version = file_version(path)
        self._model = open_model(path)
        self.vocabulary = Vocabulary(self._model.lexicon())
        self._spelling_model = SpellingModel(self.vocabulary)
        self._id_mapper = IdMapper(self.vocabulary)
        self._stages: dict[str, Stage] = {}

    def configure(self, settings: Settings) -> None:
        """Choose the stages for these settings, and set up the sources for each kind of request."""
        self._choose_stages(settings)
        self._chain = Chain(self.vocabulary, tuple(self._stages.values()))
        self._prefetches = any(stage.prefetches for stage in self._chain.stages)

        word_filter = WordFilter(self.vocabulary, self._spelling_model, settings)
        self._ranker = ranker = Ranker(self.vocabulary, word_filter)
        snippets, links = SnippetSource(), LinkSource(word_filter)
        words = Merged(
            WordSource(ranker),
            CompoundSource(self.vocabulary, word_filter),
            ApostropheSource(ranker),
            CorrectionSource(ranker, self._spelling_model),
        )
        self._sources: dict[RequestKind, list[SuggestionSource]] = {
            RequestKind.WORD: [snippets, InWritersStyle(words)],
            RequestKind.LINK: [snippets, Merged(links)],
            RequestKind.SNIPPET: [snippets],
        }
        self._phrase_writer = PhraseGhostWriter(ranker, settings)
        self._ghost_writers: dict[RequestKind, GhostWriter] = {
            RequestKind.WORD: self._phrase_writer,
            RequestKind.LINK: LinkGhostWriter(links, settings),
        }

    def close(self) -> None:
        while self._stages:
            self._stages.popitem()[1].close()

    def complete(
        self, block: ActiveBlock, request: Request, count: int, is_typed: bool
    ) -> Completion:
        """Return the list. The stages are trained only on text that the writer has really typed."""
        query = Query(self._chain, block, request)
        if is_typed:
            query.train_stages()
        suggestions = concatenated(self._sources[request.kind], query, count)
        is_pending = self._prefetch(query) if is_typed else query.schedule()
        return Completion(request.cursor.prefix, suggestions, is_pending)

    def ghost(self, block: ActiveBlock, request: Request) -> Ghost:
        """Return the ghost text for a word or a link."""
        query = Query(self._chain, block, request)
        query.train_stages()
        text = self._ghost_writers[request.kind].text(query)
        if query.is_partial:
            draft_phrase(self._ranker, query)
        return Ghost(text, self._prefetch(query))

    def warm_up(self, block: ActiveBlock, request: Request) -> None:
        """Start the slow stages on a position at which the writer may be about to type."""
        if self._prefetches:
            self._prefetch(Query(self._chain, block, request))

    def phrases(
        self, block: ActiveBlock, request: Request, least_probability: float
    ) -> tuple[list[Phrase], bool]:
        """Return ghost text's candidates, for tuning, and whether better ones are pending."""
        query = Query(self._chain, block, request)
        query.train_stages()
        return list(self._phrase_writer.phrases(query, least_probability)), query.schedule()

    def probability(self, block: ActiveBlock, request: Request, word: str) -> float:
        """Return the probability that `word` comes next, under this model."""
        query = Query(self._chain, block, request)
        query.train_stages()
        distribution = query.predict(query.context).distribution
        spelling = normalise(word)
        if query.context.opens_sentence:
            spelling = self.vocabulary.usual_spelling(spelling)
        (token,) = self.vocabulary.ids_of([spelling])
        ids = {token, self.vocabulary.fallback_ids[token]}
        return sum(float(distribution[i]) for i in ids if i < len(distribution))

    def _choose_stages(self, settings: Settings) -> None:
        """Start and stop stages to suit the settings. One that stays keeps what it has learned."""
        vocabulary, id_mapper = self.vocabulary, self._id_mapper
        size, spelling = settings.neural_size, settings.spelling
        # They run in this order. A name includes any setting whose change needs a new stage.
        wanted: dict[str, Callable[[], Stage]] = {}
        wanted["n-gram"] = lambda: NgramStage(self._model, vocabulary)
        if settings.may_learn:
            wanted["personal"] = lambda: PersonalStage(vocabulary, id_mapper)
        if settings.neural:
            wanted[f"neural {size}"] = lambda: NeuralStage(vocabulary, self._host, size)
        if settings.may_learn:
            wanted["correspondents"] = lambda: CorrespondentStage(vocabulary)
        if vocabulary.lexicon.variants:
            wanted[spelling] = lambda: SpellingVariantStage(vocabulary, id_mapper, spelling)

        for name in self._stages.keys() - wanted.keys():
            self._stages.pop(name).close()
        self._stages = {name: self._stages.get(name) or make() for name, make in wanted.items()}

    def _prefetch(self, query: Query) -> bool:
        """Set slow stages to work on what the query lacked, and on what may be typed next.

        Returns whether a better answer to the query is pending.
        """
        is_word = query.request.kind is RequestKind.WORD
        if not (self._prefetches and is_word) or query.context.is_foreign:
            return query.schedule()
        # Finding the likely endings asks the stages too, but the answer does not wait for that.
        was_partial = query.is_partial
        return query.schedule(likely_endings(self._ranker, query)) and was_partial
