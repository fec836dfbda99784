// Lists the VS Code language ids that Foreword serves.
// tests/clients/test_languages_agree.py checks them against package.json and the server.

import type { TextDocument } from "vscode";
import { setting } from "./settings";

const SOURCE_CONTROL_BOX = "scminput";

/** In these languages, package.json turns off `editor.quickSuggestions`. */
const PLAIN_PROSE = ["markdown", "plaintext", "git-commit"];

/** These languages keep quick suggestions, for other extensions' citations and commands. */
const MARKED_UP_PROSE = [
  ...["latex", "tex", "restructuredtext", "org", "typst", "asciidoc", "mdx", "quarto", "rmd"],
  ...["mail", "email", "eml"],
];

/** In these languages, comments get ghost text if the `comments` setting is on. */
const CODE = [
  ...["c", "clojure", "cpp", "csharp", "css", "dart", "dockerfile", "elixir", "go", "groovy"],
  ...["haskell", "html", "java", "javascript", "javascriptreact", "julia", "kotlin", "less", "lua"],
  ...["makefile", "objective-c", "perl", "php", "powershell", "python", "r", "ruby", "rust"],
  ...["scala", "scss", "shellscript", "sql", "swift", "toml", "typescript", "typescriptreact"],
  ...["xml", "yaml", "zig"],
];

/** In these languages, package.json turns off word-based suggestions and accepting with Enter. */
export const PROSE = [...PLAIN_PROSE, ...MARKED_UP_PROSE];

/** Returns the ids of the languages whose documents are sent to the server. */
export function servedLanguages(): string[] {
  const prose = [...PROSE, SOURCE_CONTROL_BOX];
  return setting("comments") ? [...prose, ...CODE] : prose;
}

export function isServed(document: TextDocument): boolean {
  return servedLanguages().includes(document.languageId);
}

/**
 * Returns whether Foreword may show the list, which it does only where Enter cannot accept an item.
 * Code keeps VS Code's defaults, and the Source Control box ignores ours.
 */
export function allowsList(document: TextDocument): boolean {
  return PROSE.includes(document.languageId);
}

/** Returns whether this is prose in which VS Code still opens the list as the user types. */
export function hasQuickSuggestions(document: TextDocument): boolean {
  return MARKED_UP_PROSE.includes(document.languageId);
}
