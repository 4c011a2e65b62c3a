// A list of any length, which opens a piece at a time and can be copied or downloaded whole.
// `presentation/listings.py` describes its columns and cells.

import { card, columnNames, otherCells, picture } from "truemap/cards.js";
import { delimited } from "truemap/csv.js";
import { button, download, element, table } from "truemap/dom.js";

const FIRST_PIECE = 12;
const LATER_PIECES = 100;
const BYTE_ORDER_MARK = "\ufeff"; // Excel needs it to take the file for UTF-8

/** `render` makes the element for the first few of `items`, and a button asks for more. */
function paged(items, render, count = FIRST_PIECE) {
  const left = items.length - count;
  const showMore = () => box.replaceWith(paged(items, render, count + LATER_PIECES));
  const words = left > LATER_PIECES ? `${LATER_PIECES} more of ${left.toLocaleString("en")}` : `${left} more`;
  const box = element(
    "div",
    {},
    render(items.slice(0, count)),
    left > 0 && button(`Show ${words}`, showMore, "more"),
  );
  return box;
}

export const cardGrid = (rows) =>
  paged(rows, (shown) => element("div", { className: "cards" }, ...shown.map(card)));

function classLink(labels) {
  const link = button(labels.join(" + "), null, "link");
  link.dataset.classes = JSON.stringify(labels);
  return link;
}

const SHOWN_AS = {
  text: (text) => text,
  number: (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(4))),
  row: card,
  rows: cardGrid,
  classes: classLink,
  picture: (webp) => picture(webp, "The two meshes aligned, with the places that differ in colour"),
};

/** The header and the cells that one column of a listing gives a file. A row brings its other columns. */
function exported({ name, kind }, rows, at) {
  if (!name) return { header: [], cells: () => [] };
  if (kind === "classes") return { header: [name], cells: (labels) => [labels.join(" + ")] };
  if (kind !== "row") return { header: [name], cells: (value) => [value] };
  const hasLabels = rows.some((cells) => cells[at].label);
  const prefix = name === "id" ? "" : `${name}_`;
  const others = [...(hasLabels ? ["label"] : []), ...columnNames];
  return {
    header: [name, ...others.map((other) => prefix + other)],
    cells: (row) => [row.id, ...(hasLabels ? [row.label] : []), ...otherCells(row)],
  };
}

function asText({ columns, rows }, delimiter) {
  const parts = columns.map((column, at) => exported(column, rows, at));
  const lines = rows.map((cells) => parts.flatMap((part, at) => part.cells(cells[at])));
  return delimited([parts.flatMap((part) => part.header), ...lines], delimiter);
}

function copy(text) {
  // `navigator.clipboard` is missing where a page comes over plain HTTP.
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  return document.execCommand("copy");
}

/** The buttons that copy and download a listing. It is made only when one is pressed. */
export function exportButtons(name, makeListing) {
  const save = () => {
    const text = BYTE_ORDER_MARK + asText(makeListing(), ",");
    download(new Blob([text], { type: "text/csv" }), `${name}.csv`);
  };
  const copier = button("Copy", () => {
    copier.textContent = copy(asText(makeListing(), "\t")) ? "Copied" : "The browser refused to copy";
  });
  return element("span", { className: "actions" }, copier, button("Download CSV", save));
}

export function listing({ name, columns, rows }) {
  const shownCells = (cells) =>
    cells.map((cell, at) => (cell === null ? "" : SHOWN_AS[columns[at].kind](cell)));
  const titles = columns.map((column) => column.title);
  const canExport = columns.some((column) => column.name);
  return element(
    "div",
    { className: "listing" },
    canExport && exportButtons(name, () => ({ columns, rows })),
    paged(rows, (shown) => table(titles, shown.map(shownCells))),
  );
}
