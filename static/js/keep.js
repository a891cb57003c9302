// A form with data-keep holds its text and ticks while the person looks at other pages in this tab.
// Ticks come back only while data-ticks-for is the same, since they answer one question.

const fields = (form, kind) => [...form.querySelectorAll(kind)];
const untouched = (all) => all.filter((field) => !field.isTypedEarly);
const texts = (form) => fields(form, "textarea, [type=text]");
const ticks = (form) => fields(form, "[type=checkbox]");

function keep(form) {
  const kept = {
    texts: Object.fromEntries(texts(form).map((field) => [field.name, field.value])),
    ticksFor: form.dataset.ticksFor,
    ticked: ticks(form).filter((box) => box.checked).map((box) => box.value),
  };
  sessionStorage.setItem(form.dataset.keep, JSON.stringify(kept));
}

function restore(form) {
  const kept = JSON.parse(sessionStorage.getItem(form.dataset.keep));
  if (!kept) return;
  for (const field of untouched(texts(form))) field.value = kept.texts[field.name] ?? field.value;
  if (kept.ticksFor !== form.dataset.ticksFor) return;
  for (const box of untouched(ticks(form))) box.checked = kept.ticked.includes(box.value);
}

for (const form of document.querySelectorAll("form[data-keep]")) {
  // A form that was refused comes back with what was sent.
  if ("refused" in form.dataset) keep(form);
  else restore(form);
  form.addEventListener("input", () => keep(form));
}

addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (!defaultPrevented && form.dataset.keep) sessionStorage.removeItem(form.dataset.keep);
});
