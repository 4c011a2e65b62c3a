// The scores against k, the distance scatters and the stress curves.

const boxesIn = (section) => document.querySelectorAll(`#${section} .plot`);

function drawScores(measure) {
  const sizes = Object.keys(data.layouts[0].scores[measure]).map(Number);
  const every = [...data.layouts.map(({ scores }) => scores), data.baseline].filter(Boolean);
  const lowest = Math.min(0.9, ...every.flatMap((scores) => sizes.map((k) => scores[measure][k] ?? 1)));
  const plot = figure({
    x_axis_type: "log", x_axis_label: "neighbourhood size k",
    x_range: [sizes[0] / 1.2, sizes.at(-1) * 1.2], y_range: [lowest - 0.02, 1.01],
  });
  const curve = (scores, color, marker, line_dash) => {
    const values = sizes.map((k) => scores[measure][k] ?? NaN);
    plot.line(sizes, values, { color, line_width: 2, line_dash });
    plot.scatter(sizes, values, { color, marker, size: 8 });
  };
  data.layouts.forEach(({ scores }, index) => curve(scores, colourOf(index), MARKERS[index % MARKERS.length], "solid"));
  if (data.baseline) curve(data.baseline, "#999999", "dot", "dashed");
  plot.xaxes[0].setv({ ticker: new Bokeh.FixedTicker({ ticks: sizes }), formatter: new Bokeh.BasicTickFormatter() });
  Bokeh.Plotting.show(plot, document.getElementById(measure));
}

function drawDistances(layout, index) {
  const [reach, height] = [data.distances, layout.distances].map((each) => 1.04 * Math.max(0, ...each) || 1);
  const plot = figure({
    x_axis_label: "true distance", y_axis_label: "drawn distance",
    x_range: [0, reach], y_range: [0, Math.max(height, layout.keepsUnits ? reach : 0)],
  });
  plot.scatter(data.distances, layout.distances, { color: colourOf(index), alpha: 0.4, line_color: null, size: 3.5 });
  if (layout.keepsUnits) plot.line([0, reach], [0, reach], { color: SOFT, line_dash: "dashed" });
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
