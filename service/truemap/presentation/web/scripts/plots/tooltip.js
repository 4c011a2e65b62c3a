// The card of the point beneath the mouse.

import { card } from "truemap/cards.js";
import { byId } from "truemap/dom.js";
import { described } from "truemap/plots/data.js";

const OFFSET = 14;
const tooltip = byId("tooltip");

/** `pointer` has the place within the panel, as Bokeh's events give it. */
export function showTooltip(panel, row, pointer) {
  tooltip.hidden = row === null || matchMedia("(hover: none)").matches;
  if (tooltip.hidden) return;
  const island = panel.layout.island?.[row];
  tooltip.replaceChildren(card({ ...described(row), note: island === undefined ? "" : `island ${island}` }));
  const box = panel.box.getBoundingClientRect();
  const beside = (at, size, room) =>
    at + OFFSET + size < room ? at + OFFSET : Math.max(0, at - OFFSET - size);
  tooltip.style.left = `${beside(box.left + pointer.sx, tooltip.offsetWidth, document.body.clientWidth)}px`;
  tooltip.style.top = `${beside(box.top + pointer.sy, tooltip.offsetHeight, innerHeight)}px`;
}

addEventListener("scroll", () => showTooltip(null, null));
