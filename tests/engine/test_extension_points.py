"""A syntax, a stage, a source or a second model needs nothing but its interface."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreword.engine.parser import RequestParser
from foreword.prediction.query import Chain, Query
from foreword.prediction.stage import Stage
from foreword.results import Suggestion
from foreword.runtime.background import Host
from foreword.stages.personal.experts import EXPERTS, FEATURES
from foreword.stages.personal.gate import GATE_FILE, Gate
from foreword.suggest.sources.base import SuggestionSource
from foreword.suggest.sources.combining import Merged
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine
from foreword.text.document import Document, Position
from foreword.text.syntax import BlockStart, Paragraph, Syntax
from foreword.text.syntaxes import PLAIN
from foreword.workspace.workspace import Workspace
from tests.support.writing import SEEDED, write


class Verbatim(Syntax):
    """Each line is a paragraph, except from BEGIN to END."""

    def block_starts(self, lines, state):
        starts = []
        for row, line in enumerate(lines[:-1], 1):
            state = {"BEGIN": "verbatim", "END": "prose"}.get(line.strip(), state)
            starts.append(BlockStart(row, "verbatim" if state == "verbatim" else "prose"))
        return starts

    def paragraphs(self, lines, state):
        return [] if state == "verbatim" else [Paragraph(line.strip()) for line in lines]


def test_a_syntax_can_have_a_verbatim_block(learning):
    code = "BEGIN\nWe met Zorblax.\n" + "\nmore\n" * 500
    assert learning.words(f"{code}Thank ", syntax=Verbatim()) == []
    assert learning.words(f"{code}END\n    Thank ", syntax=Verbatim())[0] == "you"
    assert "Zorblax" not in learning.words(f"{code}END\nAsk Zorb", syntax=Verbatim())


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from(["BEGIN\n", "END\n", "a\n"]))))
def test_its_state_follows_edits(edits):
    def prose_of(document):
        return [list(document.prose(block)) for block in range(document.block_count)]

    document = Document("word\n" * 30, Verbatim())
    for row, line in edits:
        document.edit(Position(row, 0), Position(row, 0), line)
    assert prose_of(document) == prose_of(Document("".join(document.lines), Verbatim()))


def query_at_end(text, vocabulary, *stages):
    workspace = Workspace(Host())
    document = workspace.open(text, PLAIN)
    request = RequestParser(Snippets(()), vocabulary.in_model).parse(
        SplitLine.at(document, document.end)
    )
    chain = Chain(vocabulary, stages)
    return lambda: Query(chain, workspace.activate(document, request.cursor.block), request)


def test_a_stage_runs_once_for_a_word_and_again_only_while_it_is_not_ready(vocabulary):
    class Slow(Stage):
        def __init__(self, calls_needed):
            self.calls, self.calls_needed = 0, calls_needed

        def refine(self, block, context, so_far):
            self.calls += 1
            is_ready = self.calls >= self.calls_needed
            return so_far._replace(overconfidence=self.calls_needed) if is_ready else None

        def schedule(self, block, needed, likely):
            return True

    quick, slow = Slow(1), Slow(2)
    ask = query_at_end("Thank ", vocabulary, quick, slow)
    answers = [(q.predict(q.context).overconfidence, q.schedule()) for q in (ask(), ask(), ask())]
    assert answers == [(1, True), (2, False), (2, False)]
    assert (quick.calls, slow.calls) == (1, 2)


def test_a_source_can_offer_any_text(vocabulary):
    class Fixed(SuggestionSource):
        def __init__(self, *texts):
            self.texts = texts

        def candidates(self, query, count, earlier):
            return [Suggestion(text, 0.5) for text in self.texts]

    sources = [Fixed("12 High St\nLeeds", "addr"), Fixed("12 HIGH ST\nLeeds", "address", "add")]
    found = Merged(*sources).candidates(query_at_end("My addr", vocabulary)(), 2, ())
    assert [suggestion.text for suggestion in found] == ["12 High St\nLeeds", "address"]


def test_the_gate_goes_by_names_and_refuses_other_ones(tmp_path):
    stored = json.loads(GATE_FILE.read_text())
    features = {name: index / 50 for index, name in enumerate(FEATURES)}
    for part in ("features", "experts"):
        stored[part] = dict(reversed(stored[part].items()))
    shuffled = Gate(write(tmp_path / "gate.json", json.dumps(stored)))
    assert shuffled.weigh(features, EXPERTS).shares == Gate().weigh(features, EXPERTS).shares
    stored["features"]["moon_phase"] = stored["features"].pop("opens_sentence")
    with pytest.raises(ValueError, match=r"moon_phase.*opens_sentence"):
        Gate(write(tmp_path / "gate.json", json.dumps(stored)))
