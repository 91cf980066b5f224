// The queue keeps its ticks across live updates. An item's page has one key for each action.
let ticked = [];
document.addEventListener("htmx:beforeSwap", () => {
  ticked = [...document.querySelectorAll("#queue :checked")].map((box) => box.value);
});
document.addEventListener("htmx:afterSwap", () => {
  // A value names a revision, so a tick does not pass to a text that its reviewer has not seen.
  for (const box of document.querySelectorAll("#queue [name=item]")) box.checked = ticked.includes(box.value);
  const outdated = document.querySelector("#presence[data-outdated] a");
  if (outdated && !hasTyped) location.assign(outdated.href);
});

document.addEventListener("stream-event", ({ target, detail }) => {
  const concerns = detail.kind === "stale" || detail.data?.item === target.dataset.item;
  if (target.id === "presence" && concerns) htmx.trigger(target, "item-changed");
}, true);

const form = document.getElementById("decision");
let hasTyped = false;
let pending = form?.querySelector("[value=approve]");
form?.addEventListener("input", () => (hasTyped = true));
form?.elements.text?.addEventListener("focus", () => (pending = form.querySelector("[value=approve]")));

function press(control) {
  if ("needsNote" in control.dataset && !form.elements.note.value.trim()) {
    pending = control;
    form.elements.note.focus();
  } else if (control.matches("textarea")) control.focus();
  else control.click();
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.repeat) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key !== "Enter") return;
    // Enter in the reason for rejecting many items must not press the button that approves them.
    if ("enterWaits" in event.target.dataset) event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      (form?.contains(event.target) ? pending : event.target.form?.querySelector("button"))?.click();
    }
    return;
  }
  // By the key's place, not its letter, which is Hangul while the Korean layout is on.
  const control = document.querySelector(`[data-key="${event.code}"]`);
  if (control && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    press(control);
  }
});

let isSubmitting = false;
form?.addEventListener("submit", () => (isSubmitting = true));
addEventListener("pagehide", () => {
  const address = document.getElementById("presence")?.getAttribute("hx-post");
  if (!address || isSubmitting) return;
  const token = form.elements.csrfmiddlewaretoken.value;
  navigator.sendBeacon(address, new URLSearchParams({ csrfmiddlewaretoken: token, leaving: "1" }));
});
