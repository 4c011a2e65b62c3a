// The linked layouts: colouring them, and marking one point's neighbours in all.

const RAMP = ["#c3d3e0", "#8fb0d0", "#7f7fc0", "#8f4aa5", "#7a1670", "#3d0030"]; // it darkens steadily
const SCALES = {
  error: { top: 1, ends: ["all its true neighbours are drawn nearest", "none is"] },
  drift: { top: 1, ends: ["stays in place", "moves by the layout's radius or more"] },
  outlier_score: { top: 3, ends: ["on top of other rows", "three times as far as is typical, or more"] },
  label_doubt: { top: 1, ends: ["its neighbours have its label", "they all have another"] },
};
const FALSE_GAP = "#b3261e";
const REACH_IN_PIXELS = 14;

const n = data.ids.length;
const rowOf = new Map(data.ids.map((id, row) => [id, row]));
const [neighbors, firstCopy] = [data.neighbors, data.firstCopy].map((each) => unpacked(each, Int32Array));
for (const each of Object.values(data.colourings)) each.codes = unpacked(each.codes, Int32Array);
const shapeOf = (code) => Math.floor(code / data.colours.length);
const pointSize = Math.min(8, Math.max(1.5, 115 / Math.sqrt(n)));
const field = (name) => ({ field: name });
const colouring = document.getElementById("colouring");
let soloClass = null;

class Panel {
  constructor(layout, frame) {
    [this.x, this.y, this.error] = [layout.x, layout.y, layout.error].map((each) => unpacked(each));
    this.drift = layout.drift && unpacked(layout.drift);
    for (const [name, values] of Object.entries(data.scores)) this[name] = unpacked(values);
    this.island = layout.island && unpacked(layout.island, Int32Array);
    this.offFrame = new Set(layout.offFrame);
    this.reading = frame.querySelector(".reading");
    this.summary = "";
    this.box = frame.querySelector(".plot");
    this.plot = figure({
      x_axis_type: null, y_axis_type: null, match_aspect: true, min_border: 2,
      tools: ["box_zoom", "reset", "save"], toolbar_location: "right", toolbar_inner: true,
    });
    this.plot.toolbar.setv({ autohide: true, logo: null });
    this.plot.toolbar.tools[0].match_aspect = true;
    if (matchMedia("(pointer: coarse)").matches) this.plot.toolbar.active_drag = null; // a finger scrolls
    const source = (...names) => new Bokeh.ColumnDataSource({ data: Object.fromEntries(names.map((name) => [name, []])) });
    this.points = source("x", "y", "colour", "marker");
    this.marks = source("x", "y", "marker", "size");
    this.links = source("x0", "y0", "x", "y");
    const at = [field("x"), field("y")];
    const points = this.plot.scatter(...at, {
      source: this.points, marker: field("marker"), fill_color: field("colour"), line_color: null, fill_alpha: 0.85, size: pointSize,
    });
    for (const range of [this.plot.x_range, this.plot.y_range]) range.renderers = [points];
    const along = (axis) => layout.falseGaps.map((line) => line.map((end) => end[axis]));
    this.gaps = this.plot.multi_line(field("xs"), field("ys"), {
      source: new Bokeh.ColumnDataSource({ data: { xs: along(0), ys: along(1) } }),
      line_color: FALSE_GAP, line_width: 1.5, line_dash: "dashed",
    });
    // On the overlay, so that a click does not redraw every point.
    const mark = { line_color: INK, level: "overlay" };
    this.plot.segment(field("x0"), field("y0"), ...at, { source: this.links, line_alpha: 0.5, ...mark });
    this.plot.scatter(...at, { source: this.marks, marker: field("marker"), size: field("size"), fill_color: null, line_width: 1.5, ...mark });
    this.plot.on_event("tap", (event) => select(this.rowAt(event)));
    this.plot.on_event("mousemove", (event) => this.describe(this.rowAt(event)));
    this.plot.on_event("mouseleave", () => this.describe(null));
  }

  /** The `count` rows that are drawn nearest to a place, among those that `eligible` lets through. */
  nearest(x, y, count, eligible = () => true) {
    const found = [];
    for (let row = 0; row < n; row++) {
      const squared = (this.x[row] - x) ** 2 + (this.y[row] - y) ** 2;
      if ((found.length < count || squared < found.at(-1).squared) && eligible(row)) {
        found.push({ row, squared });
        found.sort((a, b) => a.squared - b.squared).splice(count);
      }
    }
    return found;
  }

  rowAt({ x, y }) {
    const [{ row, squared }] = this.nearest(x, y, 1), { start, end } = this.plot.x_range;
    return Math.sqrt(squared) / (end - start) * this.box.clientWidth <= REACH_IN_PIXELS ? row : null;
  }

  describe(row) {
    const label = data.labels?.[row] ? ` (${data.labels[row]})` : "";
    const island = this.island ? ` · island ${this.island[row]}` : "";
    this.reading.textContent = row === null ? this.summary : data.ids[row] + label + island;
  }

  paint() {
    const scale = SCALES[colouring.value], values = this[colouring.value], codes = data.colourings[colouring.value]?.codes;
    this.gaps.visible = colouring.value === "group";
    const level = (row) => scale
      ? (!values || Number.isNaN(values[row]) ? -1 : Math.min(RAMP.length - 1, Math.round(values[row] / scale.top * (RAMP.length - 1))))
      : (codes[row] < 0 || (soloClass ?? codes[row]) !== codes[row] ? -1 : 0);
    const levels = Int8Array.from(data.ids, (_, row) => level(row));
    const rows = Array.from(data.ids.keys()).filter((row) => !this.offFrame.has(row));
    rows.sort((a, b) => levels[a] - levels[b]); // what matters goes on top
    this.points.data = {
      x: Float32Array.from(rows, (row) => this.x[row]),
      y: Float32Array.from(rows, (row) => this.y[row]),
      colour: rows.map((row) => levels[row] < 0 ? "#dddddd" : scale ? RAMP[levels[row]] : colourOf(codes[row])),
      marker: rows.map((row) => MARKERS[scale || levels[row] < 0 ? 0 : shapeOf(codes[row])]),
    };
  }

  mark(row, truly) {
    const others = (other) => firstCopy[other] === other && other !== firstCopy[row];
    const drawn = truly.length ? this.nearest(this.x[row], this.y[row], truly.length, others).map((each) => each.row) : [];
    const falsely = drawn.filter((other) => !truly.includes(other));
    const at = (rows) => ({ x: rows.map((each) => this.x[each]), y: rows.map((each) => this.y[each]) });
    const marked = row === null ? [] : [row, ...truly, ...falsely];
    this.links.data = { ...at(truly), x0: truly.map(() => this.x[row]), y0: truly.map(() => this.y[row]) };
    this.marks.data = {
      ...at(marked),
      marker: marked.map((each) => falsely.includes(each) ? "x" : "circle"),
      size: marked.map((each) => each === row ? 18 : 9),
    };
    this.summary = truly.length ? `${truly.length - falsely.length} of its ${truly.length} true neighbours are drawn nearest` : "";
    this.describe(null);
  }
}

function select(row) {
  const truly = row === null ? [] : [...neighbors.subarray(row * data.k, (row + 1) * data.k)];
  for (const panel of panels) panel.mark(row, truly);
  const cards = row === null ? [] : [row, ...truly].map((each) => cardOf(data.ids[each], data.labels?.[each]));
  const hint = row === null
    ? "Click a point to mark its true neighbours in every panel."
    : "The point, then its true neighbours, nearest first. In the panels they are ringed (○), and false ones are crossed (×).";
  document.getElementById("selection").replaceChildren(
    element("p", { className: "note" }, hint), element("div", { className: "group" }, ...cards),
  );
}

function legendEntries() {
  const scale = SCALES[colouring.value];
  if (scale) {
    const ramp = element("span", { className: "ramp", style: `background: linear-gradient(to right, ${RAMP})` });
    return [element("span", {}, scale.ends[0]), ramp, element("span", {}, scale.ends[1])];
  }
  const { names, codes } = data.colourings[colouring.value];
  const entries = names.map((name, code) => element("button", {
    title: name,
    ariaPressed: String(code === soloClass),
    onclick: () => { soloClass = code === soloClass ? null : code; paint(); },
  }, sign(SIGNS[shapeOf(code)], colourOf(code)), name));
  if (codes.includes(-1)) entries.push(element("span", {}, sign(SIGNS[0], GREY), "other"));
  if (colouring.value === "group") entries.push(element("span", {}, sign("┅", FALSE_GAP), "a gap that the data lacks"));
  return entries;
}

function paint() {
  for (const panel of panels) panel.paint();
  document.getElementById("legend").replaceChildren(...legendEntries());
}

const panels = [...document.querySelectorAll(".layout")].map((frame, index) => new Panel(data.layouts[index], frame));
paint();
for (const panel of panels) Bokeh.Plotting.show(panel.plot, panel.box);

colouring.onchange = () => { soloClass = null; paint(); };
document.getElementById("find").oninput = ({ target }) => select(rowOf.get(target.value) ?? rowOf.get(target.value.trim()) ?? null);
document.addEventListener("click", ({ target }) => {
  const row = rowOf.get(target.closest('[data-side="batch"]')?.dataset.id);
  if (row === undefined) return;
  select(row);
  document.getElementById("layouts").scrollIntoView({ block: "nearest" });
});
