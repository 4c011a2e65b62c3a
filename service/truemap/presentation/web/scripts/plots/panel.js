// One layout, with Bokeh's tools for selecting, zooming and moving.

import { allRows, data, maskOf } from "truemap/plots/data.js";
import { rasterise, rowsInside } from "truemap/plots/raster.js";
import { FALSE_GAP, figure, INK } from "truemap/plots/style.js";

const FRAME = 1.08; // a layout's places are within 1 of its centre
const REACH_IN_PIXELS = 14;

const field = (name) => ({ field: name });

function emptySource(...names) {
  return new Bokeh.ColumnDataSource({ data: Object.fromEntries(names.map((name) => [name, []])) });
}

/** A counting sort, as there are few layers and very many rows. */
function byLayer(rows, layerOf) {
  const starts = new Int32Array(257);
  for (const row of rows) starts[layerOf[row] + 1]++;
  for (let layer = 1; layer < starts.length; layer++) starts[layer] += starts[layer - 1];
  const order = new Int32Array(rows.length);
  for (const row of rows) order[starts[layerOf[row]]++] = row;
  return order;
}

export class Panel {
  /** `handlers` hears of each `tap`, `hover` and `lasso`. */
  constructor(layout, frame, handlers) {
    this.layout = layout;
    this.frame = frame;
    this.box = frame.querySelector(".plot");
    const isHidden = maskOf(layout.hidden);
    this.drawnRows = allRows.filter((row) => !isHidden[row]);
    this.dragTools = {
      select: new Bokeh.LassoSelectTool({ renderers: [], continuous: false }),
      zoom: new Bokeh.BoxZoomTool({ match_aspect: true }),
      move: new Bokeh.PanTool(),
    };
    this.saveTool = new Bokeh.SaveTool({ filename: layout.title });
    const wheel = new Bokeh.WheelZoomTool({ modifiers: { ctrl: true } });
    this.plot = figure({
      x_axis_type: null,
      y_axis_type: null,
      x_range: [-FRAME, FRAME],
      y_range: [-FRAME, FRAME],
      min_border: 0,
      tools: [...Object.values(this.dragTools), wheel, this.saveTool],
      active_scroll: wheel,
    });
    this.#addGlyphs();
    this.#listen(handlers);
  }

  #addGlyphs() {
    const { plot, layout } = this;
    const at = [field("x"), field("y")];
    this.image = emptySource("image", "x", "y", "span");
    plot.image_rgba(field("image"), ...at, field("span"), field("span"), { source: this.image });
    const along = (axis) => layout.falseGaps.map((line) => line.map((end) => end[axis]));
    this.gaps = plot.multi_line(field("xs"), field("ys"), {
      source: new Bokeh.ColumnDataSource({ data: { xs: along(0), ys: along(1) } }),
      line_color: FALSE_GAP,
      line_width: 1.5,
      line_dash: "dashed",
    });
    this.links = emptySource("x0", "y0", "x", "y");
    plot.segment(field("x0"), field("y0"), ...at, { source: this.links, line_color: INK, line_alpha: 0.5 });
    this.marks = emptySource("x", "y", "marker", "size");
    plot.scatter(...at, {
      source: this.marks,
      marker: field("marker"),
      size: field("size"),
      fill_color: null,
      line_color: INK,
      line_width: 1.5,
    });
  }

  #listen({ tap, hover, lasso }) {
    const { plot } = this;
    plot.on_event("tap", (event) => tap(this, this.#rowAt(event)));
    plot.on_event("mousemove", (event) => hover(this, this.#rowAt(event), event));
    for (const name of ["mouseleave", "panstart"]) plot.on_event(name, () => hover(this, null));
    plot.on_event("selectiongeometry", ({ geometry, final }) => {
      if (final) lasso(this, rowsInside(this.layout, allRows, geometry, this.view));
    });
    plot.x_range.change.connect(() => this.#redrawSoon());
    plot.y_range.change.connect(() => this.#redrawSoon());
    new ResizeObserver(() => this.#redrawSoon()).observe(this.box);
  }

  /** The square of the layout that is in sight. */
  get view() {
    const { x_range, y_range } = this.plot;
    const span = Math.max(x_range.end - x_range.start, y_range.end - y_range.start);
    return { left: x_range.start, bottom: y_range.start, span };
  }

  dragTo(action) {
    for (const [name, tool] of Object.entries(this.dragTools)) tool.active = name === action;
  }

  resetZoom() {
    for (const range of [this.plot.x_range, this.plot.y_range]) range.setv({ start: -FRAME, end: FRAME });
  }

  /** The `count` of `rows` that are drawn nearest to a place, the nearest first. */
  #nearest(x, y, count, rows) {
    const found = [];
    let farthest = Infinity;
    for (const row of rows) {
      const squared = (this.layout.x[row] - x) ** 2 + (this.layout.y[row] - y) ** 2;
      if (squared < farthest) {
        found.push({ row, squared });
        found.sort((a, b) => a.squared - b.squared).splice(count);
        farthest = found[count - 1]?.squared ?? Infinity;
      }
    }
    return found;
  }

  #rowAt({ x, y }) {
    const [found] = this.#nearest(x, y, 1, this.drawnRows);
    const reach = (REACH_IN_PIXELS / this.box.clientWidth) * this.view.span;
    return found?.squared <= reach ** 2 ? found.row : null;
  }

  /** `lookOf` has each row's place among `looks`. Rows of a higher `layer` are drawn on top. */
  paint({ lookOf, looks, layerOf }) {
    this.painting = { lookOf, looks, order: byLayer(this.drawnRows, layerOf) };
    this.#redraw();
  }

  #redrawSoon() {
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.#redraw());
  }

  #redraw() {
    const width = Math.round(this.box.clientWidth * devicePixelRatio);
    if (!width) return;
    const { pixels, size, left, bottom, span } = rasterise(
      this.layout,
      this.painting,
      this.view,
      width,
      devicePixelRatio,
    );
    const image = new (Bokeh.require("core/util/ndarray").Uint32NDArray)(pixels.buffer, [size, size]);
    this.image.data = { image: [image], x: [left], y: [bottom], span: [span] };
  }

  /** Rings a row and its true neighbours, and crosses its false ones, which it returns. */
  mark(row, truly) {
    const { x, y } = this.layout;
    const isOther = (other) => data.firstCopy[other] === other && other !== data.firstCopy[row];
    const drawn = truly.length ? this.#nearest(x[row], y[row], truly.length, allRows.filter(isOther)) : [];
    const falsely = drawn.map((each) => each.row).filter((other) => !truly.includes(other));
    const placesOf = (rows) => ({ x: rows.map((each) => x[each]), y: rows.map((each) => y[each]) });
    const marked = row === null ? [] : [row, ...truly, ...falsely];
    this.links.data = { ...placesOf(truly), x0: truly.map(() => x[row]), y0: truly.map(() => y[row]) };
    this.marks.data = {
      ...placesOf(marked),
      marker: marked.map((each) => (falsely.includes(each) ? "x" : "circle")),
      size: marked.map((each) => (each === row ? 18 : 9)),
    };
    return falsely;
  }
}
