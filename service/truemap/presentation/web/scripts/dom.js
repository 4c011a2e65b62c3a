// Making elements. Users' text only ever goes in as text nodes and properties, never as markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const byId = (id) => document.getElementById(id);
export const embedded = (id) => JSON.parse(byId(id).textContent);
export const button = (text, onclick, className = "") =>
  element("button", { type: "button", className, onclick }, text);
export const badge = (word) => element("span", { className: `answer ${word}` }, word);
export const note = (...children) => element("p", { className: "note" }, ...children);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

/** A phone stacks a table's cells, so each needs its column's title. */
export function titleCells(table) {
  const [header, ...rows] = table.rows;
  for (const row of rows) {
    for (const cell of row.cells) {
      cell.dataset.title = header.cells[cell.cellIndex]?.textContent.trim() ?? "";
    }
  }
  return table;
}

/** `rows` has the content of each cell. */
export function table(titles, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return titleCells(element("table", {}, line("th", titles), ...rows.map((cells) => line("td", cells))));
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
