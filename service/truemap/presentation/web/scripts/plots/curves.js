// The scores against k, the distance scatters and the stress curves.

import { byId, element } from "truemap/dom.js";
import { data } from "truemap/plots/data.js";
import { figure, MARKERS, SOFT, sign } from "truemap/plots/style.js";

const BASELINE = "#999999";

const colourOf = (index) => data.colours[index % data.colours.length];
const markerOf = (index) => MARKERS[index % MARKERS.length];
const boxesIn = (section) => document.querySelectorAll(`#${section} .plot`);

function drawScores(measure) {
  const sizes = Object.keys(data.layouts[0].scores[measure]).map(Number);
  const every = [...data.layouts.map(({ scores }) => scores), data.baseline].filter(Boolean);
  const lowest = Math.min(0.9, ...every.flatMap((scores) => sizes.map((k) => scores[measure][k] ?? 1)));
  const plot = figure({
    x_axis_type: "log",
    x_axis_label: "neighbourhood size k",
    x_range: [sizes[0] / 1.2, sizes.at(-1) * 1.2],
    y_range: [lowest - 0.02, 1.01],
  });
  const curve = (scores, color, marker, line_dash) => {
    const values = sizes.map((k) => scores[measure][k] ?? NaN);
    plot.line(sizes, values, { color, line_width: 2, line_dash });
    plot.scatter(sizes, values, { color, marker, size: 8 });
  };
  for (const [index, { scores }] of data.layouts.entries()) {
    curve(scores, colourOf(index), markerOf(index).name, "solid");
  }
  if (data.baseline) curve(data.baseline, BASELINE, "dot", "dashed");
  plot.xaxes[0].ticker = new Bokeh.FixedTicker({ ticks: sizes });
  plot.xaxes[0].formatter = new Bokeh.BasicTickFormatter();
  Bokeh.Plotting.show(plot, byId(measure));
}

function drawDistances(layout, index) {
  const [reach, height] = [data.distances, layout.distances].map((each) => 1.04 * Math.max(0, ...each) || 1);
  const plot = figure({
    x_axis_label: "true distance",
    y_axis_label: "drawn distance",
    x_range: [0, reach],
    y_range: [0, Math.max(height, layout.keepsUnits ? reach : 0)],
  });
  plot.scatter(data.distances, layout.distances, {
    color: colourOf(index),
    alpha: 0.4,
    line_color: null,
    size: 3.5,
  });
  if (layout.keepsUnits) plot.line([0, reach], [0, reach], { color: SOFT, line_dash: "dashed" });
  Bokeh.Plotting.show(plot, boxesIn("distances")[index]);
}

function drawStress({ stress }, index) {
  const plot = figure({ x_axis_label: "iteration", y_axis_label: "stress" });
  plot.line([...stress.keys()], stress, { color: colourOf(0), line_width: 2 });
  Bokeh.Plotting.show(plot, boxesIn("stress")[index]);
}

const entry = (symbol, colour, title) => element("span", {}, sign(symbol, colour), title);
byId("curve-legend").append(
  ...data.layouts.map(({ title }, index) => entry(markerOf(index).sign, colourOf(index), title)),
);
if (data.baseline) byId("curve-legend").append(entry("- -", BASELINE, "random projection"));
["trustworthiness", "continuity"].forEach(drawScores);
data.layouts.forEach(drawDistances);
data.layouts.filter((layout) => layout.stress).forEach(drawStress);
