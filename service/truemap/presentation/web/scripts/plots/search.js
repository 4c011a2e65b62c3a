// Finding rows by a part of their id, their label or their other columns.

import { otherCells } from "truemap/cards.js";
import { allRows, data, described } from "truemap/plots/data.js";

const folded = (text) => text.normalize("NFC").toLowerCase();
let texts = null;

/** A row whose whole id this is comes first. */
export function rowsMatching(query) {
  texts ??= allRows.map((row) => {
    const about = described(row);
    return folded([about.id, about.label, ...otherCells(about)].join("\n"));
  });
  const wanted = folded(query);
  const found = allRows.filter((row) => texts[row].includes(wanted));
  return found.sort((a, b) => (data.ids[b] === query) - (data.ids[a] === query));
}
