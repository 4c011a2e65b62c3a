// A finished job's page, in a frame. A link cannot carry a key, so the page is fetched and not linked to.

import { byId, download, element } from "truemap/dom.js";
import { call, jobPath, json, setPath } from "truemap/home/api.js";
import { columnsInWords } from "truemap/home/form.js";

const viewer = byId("viewer");

async function otherColumns({ result }) {
  const set = result.provenance?.set;
  if (!set) return result.other_columns ?? result.columns?.other ?? [];
  const stored = await json(setPath(set)).catch(() => null); // it may have been deleted since
  return stored?.other_columns ?? [];
}

function columnChoices(names, shown, onShow) {
  const boxes = names.map((value) =>
    element("input", { type: "checkbox", value, checked: shown.includes(value) }),
  );
  for (const box of boxes)
    box.onchange = () => onShow(boxes.filter((each) => each.checked).map((each) => each.value));
  return names.length ? ["Show:", ...boxes.map((box) => element("label", {}, box, " ", box.value))] : [];
}

export function closeViewer() {
  const frame = viewer.querySelector("iframe");
  if (frame) URL.revokeObjectURL(frame.src);
  frame?.remove();
  viewer.hidden = true;
  document.title = "truemap";
}

/** `onReread` is null unless the job's file is still at hand. */
export async function openViewer(job, shown, { signal, onShow, onReread }) {
  const query = new URLSearchParams(shown.map((name) => ["show", name]));
  const [page, names] = await Promise.all([
    call(`${jobPath(job.id)}/report.html?${query}`, { signal }),
    otherColumns(job),
  ]);
  signal.throwIfAborted();
  closeViewer();
  const title = `${job.name ?? "truemap"} · ${job.kind}`;
  const { columns } = job.result;
  byId("shown-columns").replaceChildren(...columnChoices(names, shown, onShow));
  byId("read-as").textContent = columns ? columnsInWords(columns) : "";
  byId("reread").hidden = !(columns && onReread);
  byId("reread").onclick = () => onReread(columns);
  byId("save").onclick = () => download(page, `${job.name ?? job.id} ${job.kind}.html`);
  viewer.append(element("iframe", { title, src: URL.createObjectURL(page) }));
  viewer.hidden = false;
  document.title = title;
}
