import type { TextDocument } from "vscode";
import { setting } from "./settings";

export const SOURCE_CONTROL_BOX = "scminput";

/** In these, package.json turns off the list that opens as you type. */
const PLAIN_PROSE = ["markdown", "plaintext", "git-commit"];

/** These have extensions whose own lists must go on opening, for citations and commands. */
const MARKED_UP_PROSE = [
  ...["latex", "tex", "restructuredtext", "org", "typst", "asciidoc", "mdx", "quarto", "rmd"],
  ...["mail", "email", "eml"],
];

const CODE = [
  ...["c", "clojure", "cpp", "csharp", "css", "dart", "dockerfile", "elixir", "go", "groovy"],
  ...["haskell", "html", "java", "javascript", "javascriptreact", "julia", "kotlin", "less", "lua"],
  ...["makefile", "objective-c", "perl", "php", "powershell", "python", "r", "ruby", "rust"],
  ...["scala", "scss", "shellscript", "sql", "swift", "toml", "typescript", "typescriptreact"],
  ...["xml", "yaml", "zig"],
];

/** In these, package.json turns off VS Code's own suggestions of the document's words. */
export const PROSE = [...PLAIN_PROSE, ...MARKED_UP_PROSE];

export function servedLanguages(): string[] {
  const prose = [...PROSE, SOURCE_CONTROL_BOX];
  return setting("comments") ? [...prose, ...CODE] : prose;
}

export function isServed(document: TextDocument): boolean {
  return servedLanguages().includes(document.languageId);
}

/** Elsewhere Enter accepts from a list: code keeps its defaults, and the commit box ignores ours. */
export function listIsSafe(document: TextDocument): boolean {
  return PROSE.includes(document.languageId);
}

export function hasOthersLists(document: TextDocument): boolean {
  return MARKED_UP_PROSE.includes(document.languageId);
}
