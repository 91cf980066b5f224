// The editor's buttons put tags around the selected text, so that nobody has to type them.
import { showProblem } from "../site.js";

const form = document.querySelector(".editor");
let field = form.elements.passage;

function wrap(open, close = "") {
  const { selectionStart: start, selectionEnd: end, value } = field;
  field.setRangeText(open + value.slice(start, end) + close, start, end, "end");
  field.focus();
}

form.addEventListener("focusin", ({ target }) => {
  if (target.matches("textarea, input[name$='stem']")) field = target;
});

for (const button of form.querySelectorAll("[data-open]")) {
  button.addEventListener("click", () => {
    const { open, close, marks = "" } = button.dataset;
    const openings = [...marks].map((mark) => open.replace("#", mark));
    wrap(openings.find((opening) => !field.value.includes(opening)) ?? openings[0] ?? open, close);
  });
}

document.getElementById("figure")?.addEventListener("change", async ({ target }) => {
  const body = new FormData();
  body.append("file", target.files[0]);
  const headers = { "HX-Request": "true", "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  try {
    const reply = await fetch(target.dataset.url, { method: "POST", body, headers });
    const text = reply.headers.get("Content-Type").startsWith("text/plain") && (await reply.text());
    if (reply.ok && text) wrap(text);
    else showProblem(text);
  } catch {
    showProblem();
  }
  target.value = "";
});

document.getElementById("map-file")?.addEventListener("change", async ({ target }) => {
  if (target.files.length) form.elements.concept_map.value = await target.files[0].text();
});
