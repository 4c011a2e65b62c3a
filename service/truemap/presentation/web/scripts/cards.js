// A row as a card: its thumbnail, its whole id, its label and its other columns.

import { element, embedded } from "truemap/dom.js";

const stored = embedded("rows");
const bySide = ({ batch, catalogue }) => ({ batch: new Map(batch), catalogue: new Map(catalogue) });
const thumbnails = bySide(stored.thumbnails);
const excerpts = bySide(stored.excerpts);

export const columnNames = stored.columns;

const NO_CELLS = columnNames.map(() => null);

/** The texts of a row's other columns, in the order of `columnNames`. */
export const otherCells = ({ id, side = "batch" }) => excerpts[side].get(id) ?? NO_CELLS;

export const picture = (webp, alt = "") => element("img", { src: `data:image/webp;base64,${webp}`, alt });

export const withoutMidnight = (text) => text.replace(/^(\d{4}-\d\d-\d\d)[ T]00:00:00[.0]*$/, "$1");

/** A path breaks best after a slash. */
const breakable = (id) => id.split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]);

function otherColumn(text, at) {
  if (!text) return null;
  const name = columnNames.length > 1 && element("small", {}, `${columnNames[at]} `);
  return element("q", {}, name, withoutMidnight(text));
}

export function card(row) {
  const { id, side = "batch", label, note } = row;
  const thumbnail = thumbnails[side].get(id);
  const words = element(
    "span",
    {},
    element("bdi", { className: "id" }, ...breakable(id)),
    label && element("small", {}, label),
    ...otherCells(row).map(otherColumn),
    note && element("small", {}, note),
  );
  const made = element("div", { className: "card" }, thumbnail && picture(thumbnail), words);
  Object.assign(made.dataset, { id, side });
  return made;
}
