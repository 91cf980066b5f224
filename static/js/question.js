// A typed question stays in this tab until it has been taken, so that it survives an ended session.
// Schools share computers: it is kept for one member alone, and signing out drops it.
const KEY = "question";
const box = document.querySelector("textarea[data-kept-for]");

function keep(isSent) {
  sessionStorage.setItem(KEY, JSON.stringify({ member: box.dataset.keptFor, text: box.value, isSent }));
}

if (box) {
  const kept = JSON.parse(sessionStorage.getItem(KEY));
  const wasTaken = kept?.isSent && document.querySelector("h1.question");
  if (kept?.member === box.dataset.keptFor && !wasTaken) box.value ||= kept.text;
  keep(false);
  box.addEventListener("input", () => keep(false));
  box.form.addEventListener("submit", () => keep(true));
}

document.querySelector("form[action$='/logout/']")?.addEventListener("submit", () => sessionStorage.removeItem(KEY));
