// One socket for the page. An element with data-stream="ID" data-after="NUMBER" gets a
// "stream-event" for each later event of that stream, also across reconnects.
const NO_ACCESS = 4403;
const seen = new Map();
let socket;
let failures = 0;

function watch(id) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ watch: id, after: seen.get(id) }));
}

function deliver(message) {
  const event = JSON.parse(message.data);
  if (event.number <= seen.get(event.stream)) return;
  if (event.number) seen.set(event.stream, event.number);
  for (const element of document.querySelectorAll(`[data-stream="${event.stream}"]`)) {
    element.dispatchEvent(new CustomEvent("stream-event", { detail: event }));
  }
}

function connect() {
  socket = new WebSocket(location.origin.replace("http", "ws") + document.body.dataset.socket);
  socket.onmessage = deliver;
  socket.onopen = () => {
    failures = 0;
    for (const id of seen.keys()) watch(id);
  };
  socket.onclose = ({ code }) => {
    if (code !== NO_ACCESS) setTimeout(connect, Math.min(10_000, 250 * 2 ** failures++));
  };
}

export function watchStreams() {
  for (const element of document.querySelectorAll("[data-stream]")) {
    const id = element.dataset.stream;
    const after = Number(element.dataset.after);
    if (!seen.has(id)) {
      seen.set(id, after);
      if (socket) watch(id);
      else connect();
    } else if (after < seen.get(id) && !element.dataset.watched) {
      // It was rendered before an event that arrived while it was on its way.
      element.dispatchEvent(new CustomEvent("stream-event", { detail: { stream: id, kind: "stale" } }));
    }
    element.dataset.watched = "true";
  }
}
