// The root page: it lists sets and jobs, and takes files to a report.
"use strict";

{% include "element.js" %}

const WITH_A_PAGE = ["report", "projection", "check", "comparison"];
const [keyForm, drop, message] = ["key", "drop", "message"].map((id) => document.getElementById(id));

async function call(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const headers = { Prefer: "wait=1", ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers });
  if (response.status === 401) keyForm.hidden = false;
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

const json = async (path, options) => (await call(path, options)).json();

function say(text, className = "") {
  Object.assign(message, { textContent: text, className });
}

/** An event handler that shows what goes wrong. */
const showingErrors = (action) => (event) => {
  event?.preventDefault();
  action(event).catch((error) => say(error.message, "failed"));
};

async function runJob(path, body) {
  say("Uploading…");
  let job = await json(path, { method: "POST", body });
  for (; ["queued", "running"].includes(job.status); job = await json(`jobs/${job.id}`)) {
    say(`${job.progress.stage}: ${Math.round(100 * job.progress.fraction)}%`);
  }
  await list();
  if (job.status !== "succeeded") throw new Error(job.error?.detail ?? `The job was ${job.status}.`);
  return job;
}

async function openPage(jobId) {
  const path = `jobs/${jobId}/report.html`;
  say("Opening the report…");
  // A link cannot carry the key, so with one the page is fetched first.
  location.assign(sessionStorage.getItem("key") ? URL.createObjectURL(await (await call(path)).blob()) : `v1/${path}`);
}

const reportOn = async (body) => openPage((await runJob("reports?coordinates=false", body)).id);
const reportOnSet = (set) => reportOn(JSON.stringify({ set }));

async function take(files) {
  const { mesh_suffixes } = await json("info"), form = new FormData();
  if (files.some((file) => mesh_suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix)))) {
    const set = `meshes-${new Date().toISOString().replace(/\D/g, "")}`;
    for (const file of files) form.append("files", file);
    const { n, failed } = (await runJob(`sets/${set}/meshes`, form)).result;
    if (!failed.length) return reportOnSet(set);
    const causes = failed.slice(0, 5).map(({ id, detail }) => `${id}: ${detail}`).join(" ");
    throw new Error(`The set ${set} has ${n} meshes, and ${failed.length} failed. ${causes}`);
  }
  const [vectors, metadata] = files.sort((a, b) => /meta/i.test(a.name) - /meta/i.test(b.name));
  if (files.length !== 1 && !(files.length === 2 && /meta/i.test(metadata.name))) {
    throw new Error("Drop one vector file, or the Projector's vectors.tsv with its metadata.tsv.");
  }
  form.append("file", vectors);
  if (metadata) form.append("metadata", metadata);
  return reportOn(form);
}

function fill(id, header, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const lines = rows.length ? [line("th", header), ...rows.map((cells) => line("td", cells))] : [line("td", ["None yet."])];
  document.getElementById(id).replaceChildren(...lines);
}

async function list() {
  const { sets } = await json("sets?limit=1000"), { jobs } = await json("jobs?limit=50");
  const action = (text, run) => element("button", { className: "link", onclick: showingErrors(run) }, text);
  const time = (moment) => new Date(moment).toLocaleString();
  fill("sets", ["Name", "Size", "Metric", "Changed", ""], sets.map((set) => [
    set.name, `${set.n.toLocaleString()} × ${set.dim}`, set.metric, time(set.updated_at),
    action("Make a report", () => reportOnSet(set.name)),
  ]));
  fill("jobs", ["Started", "Kind", "Status", ""], jobs.map((job) => [
    time(job.created_at), job.kind, element("span", { className: `answer ${job.status}` }, job.status),
    job.status === "succeeded" && WITH_A_PAGE.includes(job.kind) ? action("Open", () => openPage(job.id)) : job.error?.detail ?? "",
  ]));
}

keyForm.onsubmit = showingErrors(async () => {
  sessionStorage.setItem("key", keyForm.querySelector("input").value.trim());
  await list();
  keyForm.hidden = true;
  say("");
});
drop.querySelector("input").onchange = showingErrors(async ({ target }) => {
  const files = [...target.files];
  target.value = ""; // so that the same file can be chosen again
  await take(files);
});
document.ondragover = (event) => { event.preventDefault(); drop.classList.add("over"); };
document.ondragleave = () => drop.classList.remove("over");
document.ondrop = showingErrors(({ dataTransfer }) => { drop.classList.remove("over"); return take([...dataTransfer.files]); });
window.onpageshow = showingErrors(async () => { say(""); await list(); });
