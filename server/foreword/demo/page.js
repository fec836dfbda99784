// Runs the demo page: it sends the text to the server, shows the strip and applies picks.

const textBox = document.getElementById("page");
const buttonRow = document.getElementById("suggestions");

// This is the server's latest strip, with the text around the cursor that it was made for.
let strip = { before: null, after: null, picks: [] };
// Keys wait here, in order, while a pick waits for its strip. Each is a function that applies the
// key and returns true, or returns false if it must wait longer.
const keyQueue = [];
// Until the next key, this holds the text around the last pick and what takes its space back.
let lastPick = null;

function textAroundCursor() {
  return {
    before: textBox.value.slice(0, textBox.selectionStart),
    after: textBox.value.slice(textBox.selectionEnd),
  };
}

/** Returns whether the text before and after the cursor is still as given. */
function isCurrent({ before, after }) {
  const current = textAroundCursor();
  return before === current.before && after === current.after;
}

function requestStrip() {
  Shiny.setInputValue("question", textAroundCursor());
}

/** Replaces a range of the text. Only `execCommand` does that and keeps the undo history. */
function replace(start, end, text) {
  textBox.focus();
  textBox.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

/** Inserts the strip's item at `index`. If the strip is stale, requests it and returns false. */
function pick(index) {
  if (!isCurrent(strip)) {
    requestStrip();
    return false;
  }
  const chosen = strip.picks[index];
  if (chosen) {
    const start = textBox.selectionStart - chosen.replaced.length;
    const end = textBox.selectionEnd + chosen.replaced_after.length;
    replace(start, end, chosen.text);
    lastPick = { ...textAroundCursor(), takesSpaceBack: chosen.marks_that_remove_space };
  }
  return true;
}

/**
 * Handles a key typed straight after a pick, and returns true if it must not be inserted as usual.
 * A second space is dropped, and punctuation replaces the pick's space: "you " becomes "you.".
 */
function handleKeyAfterPick(text) {
  const takesSpaceBack = lastPick && isCurrent(lastPick) ? lastPick.takesSpaceBack : "";
  lastPick = null;
  if (!takesSpaceBack) return false;
  if (takesSpaceBack.includes(text)) {
    const wordFollows = text !== "\n" && /^\S/.test(textAroundCursor().after);
    replace(textBox.selectionStart - 1, textBox.selectionEnd, wordFollows ? `${text} ` : text);
    return true;
  }
  return text === " ";
}

function type(text) {
  if (!handleKeyAfterPick(text)) replace(textBox.selectionStart, textBox.selectionEnd, text);
  return true;
}

function enqueue(applyKey) {
  keyQueue.push(applyKey);
  drainQueue();
}

/** Applies the queued keys in order, up to the first that must still wait. */
function drainQueue() {
  while (keyQueue.length > 0) {
    const isApplied = keyQueue[0]();
    if (!isApplied) return;
    keyQueue.shift();
  }
}

function buttonFor({ label, probability }, index) {
  const button = document.createElement("button");
  button.className = "btn btn-outline-primary";
  const word = button.appendChild(document.createElement("div"));
  word.className = "word fs-5";
  word.textContent = label;
  const detail = button.appendChild(document.createElement("small"));
  detail.textContent = `${(100 * probability).toFixed(1)}% · Alt+${index + 1}`;
  button.addEventListener("click", () => enqueue(() => pick(index)));
  return button;
}

Shiny.addCustomMessageHandler("strip", (reply) => {
  strip = reply;
  buttonRow.replaceChildren(...reply.picks.map(buttonFor));
  drainQueue();
});
Shiny.initializedPromise.then(() => {
  for (const event of ["input", "keyup", "click"]) textBox.addEventListener(event, requestStrip);
  requestStrip();
});
jQuery(document).on("shiny:disconnected", () => {
  document.getElementById("stopped").hidden = false;
  buttonRow.remove();
  strip.picks = [];
  keyQueue.length = 0;
});

textBox.addEventListener("beforeinput", (event) => {
  const text = { insertText: event.data, insertLineBreak: "\n" }[event.inputType];
  if (text && keyQueue.length > 0) {
    event.preventDefault();
    enqueue(() => type(text));
  } else if (text && handleKeyAfterPick(text)) {
    event.preventDefault();
  }
});
document.addEventListener("keydown", (event) => {
  // This matches the physical keys 1 to 3, whatever character Alt makes them type.
  const digit = /^Digit([1-3])$/.exec(event.code);
  if (event.altKey && !event.ctrlKey && digit && buttonRow.isConnected) {
    event.preventDefault();
    enqueue(() => pick(Number(digit[1]) - 1));
  }
});
