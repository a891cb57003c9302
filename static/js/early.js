// A page can be used before its other scripts arrive. They are told afterwards what was typed, and
// a press waits for them, so that nothing goes unsaved or is sent without its confirmation.
{
  const typed = new Set();
  const pressed = new Set();
  const early = new AbortController();
  const listen = (name, listener) => addEventListener(name, listener, { capture: true, signal: early.signal });

  listen("input", ({ target }) => {
    target.isTypedEarly = true;
    typed.add(target);
  });

  listen("click", (event) => {
    const control = event.target.closest(typed.size ? "button, a" : "button");
    if (!control) return;
    event.preventDefault();
    event.stopPropagation();
    pressed.add(control);
  });

  // The window hears this last, after every module has run and htmx has read the page.
  addEventListener("DOMContentLoaded", () => {
    early.abort();
    for (const field of typed) field.dispatchEvent(new Event("input", { bubbles: true }));
    for (const control of pressed) control.click();
  });
}
