// Implements the command that saves a phrase. The server's code calls these phrases snippets, but
// they are not VS Code's snippets.

import { InputBoxValidationSeverity, window } from "vscode";
import { saveSetting, setting } from "./settings";

/** Asks for an abbreviation, and saves the selected text under it in the `phrases` setting. */
export async function savePhrase(): Promise<void> {
  const editor = window.activeTextEditor;
  const text = editor?.document.getText(editor.selection).replaceAll("\r\n", "\n").trim();
  if (!text) {
    void window.showInformationMessage("Select the text that you want to save as a phrase.");
    return;
  }
  const answer = await window.showInputBox({
    title: "Save the selection as a phrase",
    prompt: "Type an abbreviation for it, such as addr.",
    validateInput: warnIfTaken,
  });
  const abbreviation = answer?.trim();
  if (abbreviation) {
    await saveSetting("phrases", { ...setting("phrases"), [abbreviation]: text });
    const where = "it comes first in the list (Ctrl+Space) and the strip";
    void window.showInformationMessage(`Saved. Type “${abbreviation}”, and ${where}.`);
  }
}

function warnIfTaken(typed: string) {
  const isTaken = Object.keys(setting("phrases")).includes(typed.trim());
  const message = "This replaces the phrase that has this abbreviation now.";
  return isTaken ? { message, severity: InputBoxValidationSeverity.Warning } : undefined;
}
