const box = document.getElementById("page");
const row = document.getElementById("suggestions");

let strip = { before: null, after: null, picks: [] };
// Keys that came while a pick waited for its strip, each as a function. They keep their order.
const waiting = [];
// The last pick, until something else happens: where it ended, and what takes its space back.
let owed = null;

const around = () => ({
  before: box.value.slice(0, box.selectionStart),
  after: box.value.slice(box.selectionEnd),
});
const isHere = ({ before, after }) => before === around().before && after === around().after;
const ask = () => Shiny.setInputValue("question", around());

/** The one way to change a text box that leaves its undo history whole. */
function replace(start, end, text) {
  box.focus();
  box.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

function pick(rank) {
  if (!isHere(strip)) {
    ask();
    return false;
  }
  const chosen = strip.picks[rank];
  if (chosen) {
    const { selectionStart, selectionEnd } = box;
    replace(selectionStart - chosen.replaced.length, selectionEnd + chosen.passed.length, chosen.text);
    owed = { ...around(), marks: chosen.takes_space_back };
  }
  return true;
}

/** True if the text was typed straight after a pick, and has been dealt with. */
function takeSpaceBack(text) {
  const marks = owed && isHere(owed) && owed.marks;
  owed = null;
  if (marks && marks.includes(text)) {
    const wordFollows = text !== "\n" && /^\S/.test(around().after);
    replace(box.selectionStart - 1, box.selectionEnd, wordFollows ? `${text} ` : text);
    return true;
  }
  return Boolean(marks) && text === " ";
}

function type(text) {
  if (!takeSpaceBack(text)) replace(box.selectionStart, box.selectionEnd, text);
  return true;
}

function catchUp(...keys) {
  waiting.push(...keys);
  while (waiting.length > 0 && waiting[0]()) waiting.shift();
}

function buttonFor({ label, probability }, rank) {
  const button = document.createElement("button");
  button.className = "btn btn-outline-primary";
  const word = button.appendChild(document.createElement("div"));
  word.className = "word fs-5";
  word.textContent = label;
  const detail = button.appendChild(document.createElement("small"));
  detail.textContent = `${(100 * probability).toFixed(1)}% · Alt+${rank + 1}`;
  button.addEventListener("click", () => catchUp(() => pick(rank)));
  return button;
}

Shiny.addCustomMessageHandler("strip", (reply) => {
  strip = reply;
  row.replaceChildren(...reply.picks.map(buttonFor));
  catchUp();
});
Shiny.initializedPromise.then(() => {
  for (const event of ["input", "keyup", "click"]) box.addEventListener(event, ask);
  ask();
});
jQuery(document).on("shiny:disconnected", () => {
  document.getElementById("stopped").hidden = false;
  row.remove();
  strip.picks = [];
  waiting.length = 0;
});

box.addEventListener("beforeinput", (event) => {
  const text = { insertText: event.data, insertLineBreak: "\n" }[event.inputType];
  if (text && waiting.length > 0) {
    event.preventDefault();
    catchUp(() => type(text));
  } else if (text && takeSpaceBack(text)) {
    event.preventDefault();
  }
});
document.addEventListener("keydown", (event) => {
  const digit = /^Digit([1-3])$/.exec(event.code);
  if (event.altKey && !event.ctrlKey && digit && row.isConnected) {
    event.preventDefault();
    catchUp(() => pick(digit[1] - 1));
  }
});
