"use strict";
// What the scripts share. Users' text only ever becomes a text node.

const address = new URLSearchParams(location.search);
const loading = new Map();

/** Called by each file under data/. */
function ledgerData(name, value) {
  loading.get(name).resolve(value);
}

/** The content of a file under data/, or nothing if there is no such file. */
function load(name) {
  if (!loading.has(name)) {
    const waiting = {};
    waiting.done = new Promise((resolve) => (waiting.resolve = resolve));
    loading.set(name, waiting);
    const script = el("script", { src: `data/${name}.js` });
    script.onerror = () => waiting.resolve({});
    document.head.append(script);
  }
  return loading.get(name).done;
}

function el(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  for (const child of children.flat(3)) if (child || child === 0) made.append(child);
  return made;
}

const TONES = {
  happened: "good",
  rated: "good",
  won: "good",
  "did not happen": "bad",
  undone: "bad",
  lost: "bad",
  partial: "wary",
  "confident miss": "wary",
  "recorded late": "wary",
  "suspected duplicate": "wary",
};

const words = (name) => String(name).replaceAll("_", " ");
const tag = (text) => [" ", el("span", { class: `tag ${TONES[text] ?? "plain"}` }, text)];
const brief = (text) => ([...text].length > 200 ? `${[...text].slice(0, 199).join("")}…` : text);
const note = (...parts) => el("span", { class: "note" }, ...parts);
const idText = (text) => el("span", { class: "id" }, text);
const eventLink = (id, text, more) => el("a", { href: `event.html?${new URLSearchParams({ id, ...more })}` }, text);
const commitLink = (id) => el("a", { class: "id", href: `commit.html?id=${id}` }, id.slice(0, 10));

function addCopyButton(command) {
  if (!navigator.clipboard) return command;
  const text = command.textContent;
  const button = el("button", { type: "button", "aria-live": "polite" }, "Copy");
  button.onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => (button.textContent = "Copied"),
      () => getSelection().selectAllChildren(command.firstElementChild),
    );
  command.append(button);
  return command;
}

document.querySelectorAll(".command").forEach(addCopyButton);
// On a phone the menus scroll sideways, and the current entry may be out of sight.
for (const current of document.querySelectorAll("nav [aria-current]")) {
  const menu = current.parentElement;
  menu.scrollLeft = current.offsetLeft - menu.offsetLeft - (menu.clientWidth - current.clientWidth) / 2;
}
