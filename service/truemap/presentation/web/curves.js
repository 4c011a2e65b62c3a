// The scores against k, the distance scatters and the stress curves.

const boxesIn = (section) => document.querySelectorAll(`#${section} .plot`);

function drawScores(measure) {
  const plot = figure({ x_axis_type: "log", x_axis_label: "neighbourhood size k" });
  const sizesOf = (scores) => Object.keys(scores[measure]).map(Number);
  const curve = (scores, color, marker, line_dash) => {
    const sizes = sizesOf(scores), values = sizes.map((k) => scores[measure][k] ?? NaN);
    plot.line(sizes, values, { color, line_width: 2, line_dash });
    plot.scatter(sizes, values, { color, marker, size: 8 });
  };
  data.layouts.forEach(({ scores }, index) => curve(scores, colourOf(index), MARKERS[index % MARKERS.length], "solid"));
  if (data.baseline) curve(data.baseline, "#999999", "dot", "dashed");
  const ticks = sizesOf(data.layouts[0].scores);
  plot.xaxes[0].setv({ ticker: new Bokeh.FixedTicker({ ticks }), formatter: new Bokeh.BasicTickFormatter() });
  if (ticks.length === 1) plot.x_range = new Bokeh.Range1d({ start: ticks[0] / 2, end: ticks[0] * 2 });
  Bokeh.Plotting.show(plot, document.getElementById(measure));
}

function drawDistances(layout, index) {
  const plot = figure({ x_axis_label: "true distance", y_axis_label: "drawn distance" });
  plot.scatter(data.distances, layout.distances, { color: colourOf(index), alpha: 0.4, line_color: null, size: 3.5 });
  const reach = Math.max(0, ...data.distances);
  if (layout.keepsUnits) plot.line([0, reach], [0, reach], { color: SOFT, line_dash: "dashed" });
  plot.x_range.start = plot.y_range.start = 0;
  Bokeh.Plotting.show(plot, boxesIn("distances")[index]);
}

function drawStress({ stress }, index) {
  const plot = figure({ x_axis_label: "iteration", y_axis_label: "stress" });
  plot.line([...stress.keys()], stress, { color: colourOf(0), line_width: 2 });
  Bokeh.Plotting.show(plot, boxesIn("stress")[index]);
}

["trustworthiness", "continuity"].forEach(drawScores);
data.layouts.forEach(drawDistances);
data.layouts.filter((layout) => layout.stress).forEach(drawStress);
document.getElementById("curve-legend").append(
  ...data.layouts.map(({ title }, index) => element("span", {}, sign(SIGNS[index % SIGNS.length], colourOf(index)), title)),
  ...(data.baseline ? [element("span", {}, sign("- -", "#999999"), "random projection")] : []),
);
