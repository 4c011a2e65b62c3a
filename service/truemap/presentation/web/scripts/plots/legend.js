// The legend, whose categories can be picked.

import { button, element } from "truemap/dom.js";
import { lookOfCategory } from "truemap/plots/colourings.js";
import { FALSE_GAP, GREY, LOOKS, RAMP, sign } from "truemap/plots/style.js";

export function legendEntries(colouring, picked, toggle) {
  if (!colouring.names) {
    const ramp = element("span", {
      className: "ramp",
      style: `background: linear-gradient(to right, ${RAMP})`,
    });
    return [element("span", {}, colouring.ends[0]), ramp, element("span", {}, colouring.ends[1])];
  }
  const entries = colouring.names.map((name, code) => {
    const { marker, colour } = LOOKS[lookOfCategory(colouring, code, picked)];
    const entry = button(name, () => toggle(code));
    entry.prepend(sign(marker.sign, colour));
    entry.setAttribute("aria-pressed", picked.includes(code));
    return entry;
  });
  if (colouring.codes.includes(-1)) entries.push(element("span", {}, sign("●", GREY), "other"));
  if (colouring.key === "group" && colouring.hasFalseGaps) {
    entries.unshift(element("span", {}, sign("┅", FALSE_GAP), "a gap that the data lacks"));
  }
  return entries;
}
