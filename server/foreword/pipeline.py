"""One model, with its stages and its sources of suggestions. It holds nothing about a request."""

from collections.abc import Callable
from pathlib import Path

from foreword.answers import Completion, Ghost
from foreword.background import Host
from foreword.neural.stage import NeuralStage
from foreword.personal.correspondents import CorrespondentStage
from foreword.personal.stage import PersonalStage
from foreword.personal.translation import Translator
from foreword.personal.varieties import VarietyStage
from foreword.query import Chain, Query
from foreword.settings import Settings
from foreword.stage import Stage
from foreword.suggestions.apostrophes import Apostrophes
from foreword.suggestions.compounds import Compounds
from foreword.suggestions.corrections import Corrections
from foreword.suggestions.filters import WordFilter
from foreword.suggestions.ghost import GhostWriter, Phrase
from foreword.suggestions.lookahead import draft_phrase, likely_endings
from foreword.suggestions.mending import Mender
from foreword.suggestions.names import Names
from foreword.suggestions.ranking import Ranker
from foreword.suggestions.source import Source, listed
from foreword.suggestions.words import Words
from foreword.tables.model_file import edition_of, open_model
from foreword.tables.stage import TableStage
from foreword.text.cursor import Cursor
from foreword.text.tokens import normalise
from foreword.vocabulary import Vocabulary
from foreword.workspace.place import Place


class Pipeline:
    def __init__(self, path: Path, host: Host) -> None:
        """Raises ForewordError if the model cannot be opened. `configure` makes it ready."""
        self.path = path
        self._host = host
        self.edition = edition_of(path)
        self._model = open_model(path)
        self.vocabulary = Vocabulary(self._model.lexicon())
        self._mender = Mender(self.vocabulary)
        self._translator = Translator(self.vocabulary)
        self._running: dict[str, Stage] = {}

    def configure(self, settings: Settings) -> None:
        vocabulary, translator, spelling = self.vocabulary, self._translator, settings.spelling
        size = settings.neural_size
        has_variants = bool(vocabulary.lexicon.variants)
        # In the order in which they run: each stage's name, whether it is wanted, and its maker.
        stages: list[tuple[str, bool, Callable[[], Stage]]] = [
            ("tables", True, lambda: TableStage(self._model, vocabulary)),
            ("personal", settings.may_learn, lambda: PersonalStage(vocabulary, translator)),
            (f"neural {size}", settings.neural, lambda: NeuralStage(vocabulary, self._host, size)),
            ("correspondents", settings.may_learn, lambda: CorrespondentStage(vocabulary)),
            (spelling, has_variants, lambda: VarietyStage(vocabulary, translator, spelling)),
        ]
        wanted = {name: make for name, is_wanted, make in stages if is_wanted}
        for name in self._running.keys() - wanted.keys():
            self._running.pop(name).close()
        # One that is running keeps what it has loaded and learned.
        self._running = {name: self._running.get(name) or make() for name, make in wanted.items()}
        self._chain = Chain(vocabulary, tuple(self._running.values()))
        self._reads_ahead = any(stage.reads_ahead for stage in self._chain.stages)

        word_filter = WordFilter(vocabulary, self._mender, settings)
        self._ranker = ranker = Ranker(vocabulary, word_filter)
        self._names = Names(word_filter)
        self._ghost_writer = GhostWriter(ranker, self._names, settings)
        self._sources: list[Source] = [
            Words(ranker),
            Compounds(vocabulary, word_filter),
            Apostrophes(ranker),
            Corrections(ranker, self._mender),
        ]

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()

    def complete(self, place: Place, cursor: Cursor, count: int, is_typed: bool) -> Completion:
        query = Query(self._chain, place, cursor, is_typed)
        suggestions = listed([self._names] if cursor.name else self._sources, query, count)
        return Completion(cursor.prefix, suggestions, self._prepare(query, is_typed))

    def ghost(self, place: Place, cursor: Cursor) -> Ghost:
        query = Query(self._chain, place, cursor)
        text = self._ghost_writer.text(query)
        if query.is_partial:
            draft_phrase(self._ranker, query)
        return Ghost(text, self._prepare(query, is_typed=True))

    def warm_up(self, place: Place, cursor: Cursor) -> None:
        """The writer may be about to type here."""
        if self._reads_ahead:
            query = Query(self._chain, place, cursor, is_typed=False)
            self._prepare(query, is_typed=True)

    def phrases(self, place: Place, cursor: Cursor, least: float) -> tuple[list[Phrase], bool]:
        """What ghost text would choose among, and whether better is pending. It is for tuning."""
        query = Query(self._chain, place, cursor)
        return list(self._ghost_writer.phrases(query, least)), query.prepare()

    def probability(self, place: Place, cursor: Cursor, word: str) -> float:
        """That a word of the model's comes next."""
        query = Query(self._chain, place, cursor)
        distribution = query.predict(query.context).distribution
        spelling = normalise(word)
        if query.context.opens_sentence:
            spelling = self.vocabulary.usual_spelling(spelling)
        (token,) = self.vocabulary.ids_of([spelling])
        ids = {token, self.vocabulary.stand_ins[token]}
        return sum(float(distribution[i]) for i in ids if i < len(distribution))

    def _prepare(self, query: Query, is_typed: bool) -> bool:
        """Whether a better answer is pending."""
        if not (self._reads_ahead and is_typed) or query.cursor.name or query.context.foreign:
            return query.prepare()
        was_partial = query.is_partial  # ghost text that holds still has asked for nothing
        return query.prepare(likely_endings(self._ranker, query)) and was_partial
