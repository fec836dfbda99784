"""A pygls server that does nothing: the yardstick for keystroke time."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method


class KeepsNoDocuments(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: object) -> None:
        pass


server = LanguageServer("idle", "1", protocol_cls=KeepsNoDocuments)


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params: types.CompletionParams) -> types.CompletionList:
    return types.CompletionList(is_incomplete=True, items=[])


if __name__ == "__main__":
    server.start_io()
