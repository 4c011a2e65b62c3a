// What every saved page does on loading.

import { titleCells } from "truemap/dom.js";
import { listing } from "truemap/listing.js";

for (const table of document.querySelectorAll("table")) titleCells(table);
for (const script of document.querySelectorAll("script.listing")) {
  script.replaceWith(listing(JSON.parse(script.textContent)));
}
