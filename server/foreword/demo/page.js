const box = document.getElementById("page");
const row = document.getElementById("suggestions");
let offer = { text: null, prefix: "", words: [] };

const beforeCursor = () => box.value.slice(0, box.selectionStart);
const ask = () => Shiny.setInputValue("before_cursor", beforeCursor());

function insert(rank) {
  const suggestion = offer.words[rank];
  if (!suggestion || offer.text !== beforeCursor()) return;
  const start = box.selectionStart - offer.prefix.length;
  box.setRangeText(`${suggestion.word} `, start, box.selectionEnd, "end");
  box.focus();
  ask();
}

function buttonFor({ word, probability }, rank) {
  const button = document.createElement("button");
  button.className = "btn btn-outline-primary w-100";
  const label = button.appendChild(document.createElement("div"));
  label.className = "word fs-5";
  label.textContent = word;
  const detail = button.appendChild(document.createElement("small"));
  detail.textContent = `${(100 * probability).toFixed(1)}% · Alt+${rank + 1}`;
  button.addEventListener("click", () => insert(rank));
  return button;
}

Shiny.addCustomMessageHandler("words", (reply) => {
  offer = reply;
  row.replaceChildren(...reply.words.map(buttonFor));
});
Shiny.initializedPromise.then(() => {
  for (const event of ["input", "keyup", "click"]) box.addEventListener(event, ask);
  ask();
});
box.addEventListener("keydown", (event) => {
  const digit = /^Digit([1-3])$/.exec(event.code);
  if (event.altKey && !event.ctrlKey && digit) {
    event.preventDefault();
    insert(digit[1] - 1);
  }
});
