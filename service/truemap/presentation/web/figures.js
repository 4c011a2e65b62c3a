// What the plots share: the data, and one look.
"use strict";

const data = embedded("data");
const MARKERS = ["circle", "triangle", "square", "plus", "diamond", "inverted_triangle"];
const SIGNS = ["●", "▲", "■", "✚", "◆", "▼"];
const INK = "#1c2430", SOFT = "#5a6472", GREY = "#c8c8c8";

Bokeh.set_log_level("warn");

const colourOf = (index) => data.colours[index % data.colours.length];
const sign = (text, colour) => element("span", { style: `color: ${colour}` }, `${text} `);

function unpacked(text, Kind = Float32Array) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Kind(bytes.buffer);
}

function figure(options) {
  const plot = Bokeh.Plotting.figure({
    sizing_mode: "stretch_both", tools: [], toolbar_location: null, outline_line_color: null, ...options,
  });
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    axis.setv({
      axis_line_color: GREY, major_tick_line_color: GREY, minor_tick_line_color: null,
      major_label_text_color: SOFT, axis_label_text_color: SOFT, axis_label_text_font_style: "normal",
    });
  }
  plot.xgrid.visible = false;
  return plot;
}
