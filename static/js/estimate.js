// Keeps the editor's estimate in step with the form, one request at a time.

const PAUSE = 60;

const form = document.getElementById("definition");
const panel = document.getElementById("likely");

let timer;
let isAsking = false;
let isBehind = false;

async function ask() {
  isBehind = isAsking;
  if (isAsking) return;
  isAsking = true;
  panel.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form));
  // Saving reports a lost connection or sign-in. Until then the old estimate stays dimmed.
  const reply = await fetch(panel.dataset.url, { method: "POST", body, redirect: "manual" }).catch(() => null);
  if (reply?.ok) {
    panel.innerHTML = await reply.text();
    panel.ariaBusy = null;
  }
  isAsking = false;
  if (isBehind) ask();
}

form.addEventListener("edited", () => {
  clearTimeout(timer);
  timer = setTimeout(ask, PAUSE);
});

ask();
