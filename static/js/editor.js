// The editor's rows, and saving as people type. Fields are never redrawn, only what is beside them.

import { isSignedIn, showTrouble } from "./session.js";

const PAUSE = 500;
const RETRY = 5000;

const form = document.getElementById("definition");
const state = document.getElementById("save-state");

let edits = 0;
let sent = 0;
let saved = 0;
let timer;
let queue = Promise.resolve();
let isLeaving = false;

function show(name) {
  state.textContent = state.dataset[name];
  state.classList.toggle("bad", name === "failed");
}

function saveAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(settled, delay);
}

function edited() {
  edits += 1;
  show("saving");
  form.dispatchEvent(new Event("edited"));
  saveAfter(PAUSE);
}

// One save at a time, since each names the one before it.
function settled() {
  clearTimeout(timer);
  queue = queue.then(() => sent < edits && save());
  return queue;
}

async function save() {
  const sending = edits;
  const answer = (await isSignedIn()) && (await post());
  if (!answer) {
    show("failed");
    return saveAfter(RETRY);
  }
  sent = sending;
  document.getElementById("notice").innerHTML = answer.notice;
  mark(answer.problems);
  if (!answer.loaded) return show("failed");
  saved = sending;
  form.elements.loaded.value = answer.loaded;
  document.getElementById("preview").innerHTML = answer.preview;
  document.getElementById("advice").innerHTML = answer.advice;
  if (saved === edits) show("saved");
}

async function post() {
  try {
    const body = new URLSearchParams(new FormData(form));
    const reply = await fetch("", { method: "POST", body, headers: { Accept: "application/json" } });
    return await reply.json();
  } catch {
    showTrouble("unreachable");
  }
}

function mark(problems) {
  for (const list of form.querySelectorAll(".errorlist")) list.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  for (const [name, textContent] of problems) {
    const field = form.elements[name];
    if (!field?.closest) continue;
    field.ariaInvalid = "true";
    const note = Object.assign(document.createElement("p"), { className: "errorlist", textContent });
    field.closest(".field, .line")?.append(note);
    field.closest("details")?.setAttribute("open", "");
  }
}

function addRow(section) {
  const key = `new${Date.now()}${edits}`;
  const rows = section.querySelector(".rows");
  const blank = section.querySelector("template").innerHTML;
  rows.insertAdjacentHTML("beforeend", blank.replaceAll("__row__", key));
  rows.lastElementChild.querySelector("textarea, select, [type=text]").focus();
}

form.addEventListener("input", (event) => (event.isComposing ? clearTimeout(timer) : edited()));
form.addEventListener("compositionend", edited);

// Enter in a one-line field would otherwise press the first button, and leave the page.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

form.addEventListener("click", ({ target }) => {
  const section = target.closest("[data-rows]");
  if (target.matches("[data-add]")) addRow(section);
  if (target.matches("[data-remove]")) {
    target.closest(".entry").remove();
    section.querySelector("[data-add]").focus();
    edited();
  }
});

// Another assistant's view is another page, which has to show what was just typed.
document.querySelector(".editor-side .tabs")?.addEventListener("click", async (event) => {
  const link = event.target.closest("a");
  if (!link || saved === edits) return;
  event.preventDefault();
  await settled();
  location.assign(link.href);
});

// page.js waits for this before it sends either form.
form.settled = document.getElementById("try").settled = settled;

addEventListener("submit", (event) => {
  isLeaving = event.target === form && !event.defaultPrevented;
});

addEventListener("beforeunload", (event) => {
  if (saved < edits && !isLeaving) event.preventDefault();
});

new ResizeObserver(([{ target: side }]) => {
  side.style.setProperty("--height", `${side.offsetHeight}px`);
}).observe(document.querySelector(".editor-side"));
