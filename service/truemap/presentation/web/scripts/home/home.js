// The root page. Its address names the job that it follows, so a reload or a link leads back to that job.

import { button, byId, counted } from "truemap/dom.js";
import { chosenFiles, droppedFiles, uploadOf } from "truemap/home/files.js";
import {
  choose,
  chosenUpload,
  columnsInWords,
  filledIn,
  form,
  openReading,
  unmarkFields,
} from "truemap/home/form.js";
import { Lists } from "truemap/home/lists.js";
import { orderFor, post, reportOn } from "truemap/home/orders.js";
import { ended, say, sayError, sayFailures } from "truemap/home/status.js";
import { closeViewer, openViewer } from "truemap/home/viewer.js";

const REFRESH_MILLISECONDS = 2000;

const act = (action) => action().catch(sayError);
const lists = new Lists(act, (set) => act(() => send(reportOn(set))));
const uploadOfJob = new Map();
let following = new AbortController();
let needsRefresh = false;

/** Stops following the last job, which goes on in the list. */
function freshSignal() {
  following.abort();
  following = new AbortController();
  return following.signal;
}

/** `next` is kept in the tab's history and not in the address, so that no link can start a job. */
function goTo(query, { next = null, replace = false } = {}) {
  const address = query.length ? `?${new URLSearchParams(query)}` : location.pathname;
  history[replace ? "replaceState" : "pushState"](next, "", address);
  return route();
}

async function send({ path, parts, next }, replace = false) {
  const signal = freshSignal();
  const upload = chosenUpload();
  say("Sending…");
  unmarkFields();
  const answer = await post(path, parts); // not aborted, since the user may want both jobs
  needsRefresh = true;
  signal.throwIfAborted();
  if (!answer.kind) {
    const read = answer.columns ? columnsInWords(answer.columns) : "";
    return say(`Added ${counted(answer.added, "row")} to the set ${answer.name}. ${read}`);
  }
  uploadOfJob.set(answer.id, upload);
  return goTo([["job", answer.id]], { next, replace });
}

function afterMeshes({ result }) {
  const next = history.state;
  if (next && !result.failed.length) return send(next, true);
  const goOn = () => act(() => send(next ?? reportOn(result.set)));
  return sayFailures(result, result.n ? button(next ? "Go on without them" : "Make a report", goOn) : "");
}

async function follow(id, shown, signal) {
  const job = await ended(id, signal);
  needsRefresh = true;
  if (job.status !== "succeeded") throw new Error(job.error?.detail ?? "The job was cancelled.");
  if (job.kind === "meshes") return afterMeshes(job);
  say("Opening the page…");
  const onShow = (names) =>
    act(() => goTo([["job", id], ...names.map((name) => ["show", name])], { replace: true }));
  const onReread = (columns) => act(() => goTo([]).then(() => openReading(columns)));
  await openViewer(job, shown, {
    signal,
    onShow,
    onReread: uploadOfJob.get(id) === chosenUpload() && onReread,
  });
  return say();
}

async function refresh() {
  needsRefresh = false;
  try {
    if (await lists.refresh()) needsRefresh = true;
  } catch (error) {
    needsRefresh = error.mayPass;
    throw error;
  }
}

async function route() {
  const signal = freshSignal();
  const query = new URLSearchParams(location.search);
  closeViewer();
  say();
  if (!query.has("job")) return refresh();
  refresh().catch(() => {}); // following the job meets the same fault, and says so
  return follow(query.get("job"), query.getAll("show"), signal);
}

async function submit() {
  freshSignal();
  return send(orderFor(form.task.value, chosenUpload(), filledIn()));
}

/** A report needs no more answers, so it starts at once. */
async function take(files) {
  freshSignal();
  choose(uploadOf(await files));
  return form.task.value === "report" ? submit() : say();
}

form.onsubmit = (event) => {
  event.preventDefault();
  act(submit);
};
byId("key").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("key", event.target.querySelector("input").value.trim());
  event.target.hidden = true;
  act(route);
};
byId("forget").onclick = () => choose(null);
byId("back").onclick = () => act(() => goTo([]));
for (const input of byId("drop").querySelectorAll("input")) {
  input.onchange = () => {
    const files = chosenFiles(input.files);
    input.value = ""; // so that the same file can be chosen again
    act(() => take(files));
  };
}
document.ondragover = (event) => {
  event.preventDefault();
  byId("drop").classList.add("over");
};
document.ondragleave = () => byId("drop").classList.remove("over");
document.ondrop = (event) => {
  byId("drop").classList.remove("over");
  if (event.target.matches("[name=other_file]")) return;
  event.preventDefault();
  act(() => take(droppedFiles(event.dataTransfer)));
};

/** The first click may have moved the page, and put another button beneath the second. */
function dropRepeatedClick(event) {
  if (event.detail > 1 && event.target.closest("button, a")) {
    event.preventDefault();
    event.stopPropagation();
  }
}
document.addEventListener("click", dropRepeatedClick, { capture: true });

setInterval(() => needsRefresh && refresh().catch(() => {}), REFRESH_MILLISECONDS);
window.onpopstate = () => act(route);
act(route);
