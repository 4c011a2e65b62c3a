// From the form to requests. Meshes are first stored as a set, and the job that was asked for comes `next`.

import { json, setPath } from "truemap/home/api.js";

const ROUTES = { report: "reports?coordinates=false", check: "checks", comparison: "comparisons" };

export function post(path, parts, signal) {
  const body = new FormData();
  for (const [name, value] of parts) body.append(name, value);
  return json(path, { method: "POST", body, signal });
}

export const reportOn = (set) => ({ path: ROUTES.report, parts: [["set", set]] });

function newSetName(title) {
  const stem = title.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-/, "");
  return `${[...stem].slice(0, 40).join("") || "meshes"}-${new Date().toISOString().replace(/\D/g, "").slice(0, 17)}`;
}

/** The request to send: its `path`, its `parts`, and perhaps the `next` one. */
export function orderFor(task, upload, fields) {
  const given = new Map(fields);
  if (!upload && !given.has("set")) throw new Error("First drop or choose a file.");
  if (
    task === "comparison" &&
    !["other", "other_file", "other_vector_columns"].some((name) => given.has(name))
  ) {
    throw new Error("Say what to compare it with.");
  }
  if (task === "store") {
    const path = `${setPath(given.get("name").trim())}/${upload.isMeshes ? "meshes" : "vectors"}`;
    return { path, parts: [...upload.parts, ...fields.filter(([name]) => name !== "name")] };
  }
  if (!upload?.isMeshes) return { path: ROUTES[task], parts: [...(upload?.parts ?? []), ...fields] };
  const set = newSetName(upload.title);
  const needsVectors = task !== "check" || given.has("min_similarity") || given.has("max_distance");
  return {
    path: `${setPath(set)}/meshes?encode=${needsVectors}`,
    parts: upload.parts,
    next: { path: ROUTES[task], parts: [["set", set], ...fields] },
  };
}
