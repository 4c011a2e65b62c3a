// What the box beneath the panels says of a selection, or of one point.

import { card } from "truemap/cards.js";
import { badge, counted, element, note } from "truemap/dom.js";
import { cardGrid, exportButtons } from "truemap/listing.js";
import { data, described, sideOf } from "truemap/plots/data.js";
import { realness } from "truemap/plots/realness.js";

const LABELS_NAMED = 5;
const isTwoSets = data.nFirst < data.ids.length;

function commonestLabels(rows) {
  const counts = new Map();
  for (const row of rows) counts.set(data.labels[row], (counts.get(data.labels[row]) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, LABELS_NAMED);
  const words = commonest.map(([label, count]) => `${label ?? "no label"} (${count.toLocaleString("en")})`);
  return `${counts.size > LABELS_NAMED ? "The commonest labels are" : "The labels are"} ${words.join(", ")}.`;
}

function bySet(rows) {
  const nFirst = rows.filter((row) => sideOf(row) === "batch").length;
  return `This place has ${counted(nFirst, "drawn row")} of the first set, and ${rows.length - nFirst} of the other.`;
}

function asListing(rows) {
  const columns = [{ name: "id", kind: "row" }];
  const cells = [described];
  if (data.group) {
    columns.push({ name: "group", kind: "number" });
    cells.push((row) => data.group[row]);
  }
  if (isTwoSets) {
    columns.push({ name: "set", kind: "text" });
    cells.push((row) => (sideOf(row) === "batch" ? "first" : "other"));
  }
  return { columns, rows: rows.map((row) => cells.map((cell) => cell(row))) };
}

export function ofSelection(rows) {
  const verdict = realness(rows);
  return {
    heading: [counted(rows.length, "row"), exportButtons("selection", () => asListing(rows))],
    body: [
      verdict &&
        element("p", { id: "realness" }, "A real group? ", badge(verdict.answer), " ", verdict.reason),
      isTwoSets && element("p", {}, bySet(rows)),
      data.labels && note(commonestLabels(rows)),
      cardGrid(rows.map(described)),
    ],
  };
}

function neighbourList(id, title, rows) {
  const cards = rows.length ? cardGrid(rows.map(described)) : note("None.");
  return element("div", { id }, element("h4", {}, title), cards);
}

/** `falsely` are drawn nearest in the layout that `layoutChoice` names, but are not among `truly`. */
export function ofPoint(row, truly, falsely, layoutChoice) {
  const falseOnes = neighbourList("false-neighbours", "× False neighbours in ", falsely);
  falseOnes.firstChild.append(layoutChoice);
  const trueOnes = neighbourList("true-neighbours", "○ True neighbours, nearest first", truly);
  const lists = element("div", { className: "neighbours" }, trueOnes, falseOnes);
  return { heading: [card(described(row))], body: [truly.length > 0 && lists] };
}
