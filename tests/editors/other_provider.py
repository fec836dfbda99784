"""An extension that stands in for Copilot, and notes how it is asked for ghost text."""

import json
import zipfile

MANIFEST = {
    "name": "other",
    "publisher": "test",
    "version": "1.0.0",
    "engines": {"vscode": "^1.91.0"},
    "main": "main.js",
    "activationEvents": ["onLanguage:markdown"],
}
SOURCE = """
const { InlineCompletionTriggerKind, languages } = require("vscode");
exports.activate = () =>
  languages.registerInlineCompletionItemProvider("markdown", {
    provideInlineCompletionItems(document, position, { triggerKind }) {
      require("fs").appendFileSync(LOG, InlineCompletionTriggerKind[triggerKind] + "\\n");
      return [];
    },
  });
"""


def add_other_provider(home):
    with zipfile.ZipFile(home / "other.vsix", "w") as package:
        package.writestr("extension/package.json", json.dumps(MANIFEST))
        package.writestr("extension/main.js", SOURCE.replace("LOG", json.dumps(str(_log(home)))))


def trigger_kinds(home):
    """Return how it was asked: `Automatic` by typing, or `Invoke`, which Copilot always answers."""
    return set(_log(home).read_text().split())


def _log(home):
    return home / "other-provider.log"
