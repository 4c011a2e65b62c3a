// The rows that the plots draw, as `presentation/plot_data.py` packs them. A row is known by its place.

import { embedded } from "truemap/dom.js";

function unpacked(value) {
  const binary = atob(value.packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return value.type === "int32" ? new Int32Array(bytes.buffer) : new Float32Array(bytes.buffer);
}

function unpackWithin(node) {
  for (const [key, value] of Object.entries(node)) {
    if (value?.packed !== undefined) node[key] = unpacked(value);
    else if (value && typeof value === "object" && typeof value[0] !== "string") unpackWithin(value);
  }
  return node;
}

export const data = unpackWithin(embedded("data"));
export const allRows = Array.from(data.ids.keys());

/** A comparison of different rows has those of its second set after those of its first. */
export const sideOf = (row) => (row < data.nFirst ? "batch" : "catalogue");

/** As a card takes it. */
export const described = (row) => ({ id: data.ids[row], side: sideOf(row), label: data.labels?.[row] });

export function rowWith(id, side) {
  const row = data.ids.indexOf(id, side === "batch" ? 0 : data.nFirst);
  return row >= 0 && sideOf(row) === side ? row : null;
}

export const trueNeighbors = (row) =>
  data.k ? [...data.neighbors.subarray(row * data.k, (row + 1) * data.k)] : [];

export function maskOf(rows) {
  const mask = new Uint8Array(allRows.length);
  for (const row of rows) mask[row] = 1;
  return mask;
}
