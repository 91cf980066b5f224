// The drop zone. Files go one by one, each with its own row, so one failure loses nothing else.
import { watchStreams } from "./streams.js";

const form = document.getElementById("upload");
const list = document.getElementById("documents");
let queue = Promise.resolve();

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function fail(row, message) {
  row.querySelector("progress").replaceWith(element("span", { className: "danger", textContent: message, role: "alert" }));
}

function send(file, collection, row) {
  const data = new FormData();
  data.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  data.set("collection", collection);
  data.set("file", file);
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true");
  request.upload.onprogress = ({ loaded, total }) => (row.querySelector("progress").value = loaded / total);
  return new Promise((done) => {
    request.onloadend = () => {
      if (request.status === 200 && request.responseURL === form.action) {
        row.outerHTML = request.responseText;
        htmx.process(list);
        watchStreams();
      } else {
        const explained = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
        fail(row, explained ? request.responseText : document.getElementById("problem").dataset.offline);
      }
      done();
    };
    request.send(data);
  });
}

function upload(files) {
  const collection = form.elements.collection.value;
  list.querySelector(".empty")?.remove();
  for (const file of files) {
    const row = element("li");
    row.append(
      element("span", { className: "grow", textContent: file.name }),
      element("progress", { value: 0, ariaLabel: form.dataset.sending }),
    );
    list.prepend(row);
    if (file.size > Number(form.dataset.mostBytes)) fail(row, form.dataset.tooLarge);
    else queue = queue.then(() => send(file, collection, row));
  }
}

if (form) {
  form.elements.file.addEventListener("change", ({ target }) => {
    upload([...target.files]);
    target.value = "";
  });
  form.addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    upload([...event.dataTransfer.files]);
  });
}
