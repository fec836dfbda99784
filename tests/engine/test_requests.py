"""Parsing the cursor into a request, and what answering one may change."""

import gc
import weakref

import pytest

from foreword.engine.parser import RequestParser
from foreword.learning.scope import LearningScope
from foreword.prediction.query import Chain, Query
from foreword.prediction.request import RequestKind
from foreword.prediction.stage import Stage
from foreword.runtime.background import Host
from foreword.suggest.sources.snippets import Snippets
from foreword.text.cursor import SplitLine
from foreword.text.document import Document, Position
from foreword.text.syntaxes import MARKDOWN
from foreword.workspace.active_block import BlockMemo
from foreword.workspace.workspace import Workspace

WORD, LINK, SNIPPET = RequestKind
SNIPPETS = Snippets([("omw", "On my way!"), ("221", "221B Baker Street")])


@pytest.fixture
def parse(vocabulary):
    def at_end(document, **options):
        line = SplitLine.at(document, document.end)
        return RequestParser(SNIPPETS, vocabulary.in_model).parse(line, **options)

    return at_end


@pytest.mark.parametrize(
    ("text", "kind", "prefix", "snippets"),
    [
        ("Thank ", WORD, "", ()),
        ("Thank yo", WORD, "yo", ()),
        ("I am omw", WORD, "omw", ("On my way!",)),
        ("See [[Reading li", LINK, "Reading li", ()),
        ("Filed under #pro", LINK, "pro", ()),
        ("I live at 221", SNIPPET, "221", ("221B Baker Street",)),
    ],
)
def test_the_kind_follows_what_is_typed(parse, text, kind, prefix, snippets):
    request = parse(Document(text, MARKDOWN))
    assert (request.kind, request.cursor.prefix, request.snippets) == (kind, prefix, snippets)


@pytest.mark.parametrize("text", ["Run `omw", "```\n221", "Run `see [[Rea", "It is in src/ma"])
def test_no_kind_is_requested_outside_prose(parse, text):
    assert parse(Document(text, MARKDOWN)) is None


def test_where_tab_indents_there_is_a_request_only_if_the_writer_asks(parse):
    document = Document("- ", MARKDOWN)
    assert parse(document, is_invoked=False) is None
    assert parse(document, is_invoked=True).kind is WORD


def test_stages_are_trained_only_when_told_to_and_once_a_word(parse, vocabulary):
    class Observer(Stage):
        def observe(self, context):
            seen.append(context.prose)

    seen = []
    workspace, chain = Workspace(Host()), Chain(vocabulary, (Observer(),))
    document = workspace.open("Thank ", MARKDOWN)

    def query():
        return Query(chain, workspace.activate(document, 0), parse(document))

    query()
    assert seen == []
    for key in "you ":
        query().train_stages()
        workspace.edit(document, document.end, document.end, key)
    query().train_stages()
    assert seen == ["Thank ", "Thank you "]


def test_a_memoised_value_lasts_until_something_outside_the_block_changes(vocabulary):
    class Value:
        pass

    workspace, memo = Workspace(Host()), BlockMemo()
    workspace.learn(LearningScope((), ()), [vocabulary])
    document = workspace.open("One\n\nTwo", MARKDOWN)
    last = document.block_count - 1
    value = weakref.ref(memo.get(workspace.activate(document, last), Value))

    workspace.edit(document, document.end, document.end, " more")
    assert memo.get(workspace.activate(document, last), Value) is value()

    gc.disable()  # the old text must be freed at once, and not at some later collection
    try:
        workspace.edit(document, Position(0, 3), Position(0, 3), " more")
        assert value() is None
    finally:
        gc.enable()
