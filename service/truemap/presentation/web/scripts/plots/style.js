// The look that the plots share.

import { element } from "truemap/dom.js";
import { data } from "truemap/plots/data.js";

export const INK = "#1c2430";
export const SOFT = "#5a6472";
export const GREY = "#b4bcc6";
export const FAINT = "#e2e5e9";
export const FALSE_GAP = "#b3261e";
export const RAMP = ["#e3b23c", "#7fb95a", "#2a9d8f", "#2f6f9f", "#46408c", "#3d0040"]; // it darkens steadily

/** `distance` says how far a place is from the marker's centre, so that the marker is where it is small. */
export const MARKERS = [
  { name: "circle", sign: "●", distance: (x, y) => Math.hypot(x, y) },
  { name: "triangle", sign: "▲", distance: (x, y) => 1.4 * Math.max(-y, 0.87 * Math.abs(x) + y / 2) },
  { name: "square", sign: "■", distance: (x, y) => 1.12 * Math.max(Math.abs(x), Math.abs(y)) },
  {
    name: "plus",
    sign: "✚",
    distance: (x, y) => Math.max(0.85 * Math.hypot(x, y), 2.4 * Math.min(Math.abs(x), Math.abs(y))),
  },
  { name: "diamond", sign: "◆", distance: (x, y) => 0.8 * (Math.abs(x) + Math.abs(y)) },
  { name: "inverted_triangle", sign: "▼", distance: (x, y) => 1.4 * Math.max(y, 0.87 * Math.abs(x) - y / 2) },
];

export const dot = (colour) => ({ colour, marker: MARKERS[0] });

/** The colour and the marker of each class in turn. After the last, they repeat. */
export const LOOKS = MARKERS.flatMap((marker) => data.colours.map((colour) => ({ colour, marker })));

export const sign = (text, colour) => element("span", { style: `color: ${colour}` }, `${text} `);

Bokeh.set_log_level("warn");

export function figure(options) {
  const plot = Bokeh.Plotting.figure({
    sizing_mode: "stretch_both",
    tools: [],
    toolbar_location: null,
    outline_line_color: null,
    ...options,
  });
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    axis.setv({
      axis_line_color: GREY,
      major_tick_line_color: GREY,
      minor_tick_line_color: null,
      major_label_text_color: SOFT,
      axis_label_text_color: SOFT,
      axis_label_text_font_style: "normal",
    });
  }
  plot.xgrid.visible = false;
  return plot;
}
