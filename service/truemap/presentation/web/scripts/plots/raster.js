// Points as the pixels of an image. Bokeh's own markers take seconds to redraw 100,000 points in each panel.

const OPACITY = 0.85;
const WHITE = 255;

/** The pixels that a marker covers, as offsets into the image, and how much of each it covers. */
function stampOf({ colour, marker }, radius, width) {
  const reach = Math.ceil(1.5 * radius);
  const offsets = [];
  const alphas = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const covered = Math.min(1, radius + 0.5 - marker.distance(x, y));
      if (covered > 0.1) {
        offsets.push(4 * (y * width + x));
        alphas.push(Math.round(256 * OPACITY * covered));
      }
    }
  }
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return { offsets: Int32Array.from(offsets), alphas: Int32Array.from(alphas), red, green, blue };
}

function press(pixels, centre, { offsets, alphas, red, green, blue }) {
  for (let part = 0; part < offsets.length; part++) {
    const at = centre + offsets[part];
    pixels[at] += ((red - pixels[at]) * alphas[part]) >> 8;
    pixels[at + 1] += ((green - pixels[at + 1]) * alphas[part]) >> 8;
    pixels[at + 2] += ((blue - pixels[at + 2]) * alphas[part]) >> 8;
  }
}

/**
 * A square image of `view`, with its bottom row first. `order` has the rows to draw, the topmost last, and
 * `lookOf` each row's place among `looks`. The fewer points are in view, the larger they are.
 */
export function rasterise({ x, y }, { order, lookOf, looks }, view, width, pixelRatio) {
  const inView = new Int32Array(order.length);
  const scale = width / view.span;
  let count = 0;
  for (const row of order) {
    const across = x[row] - view.left;
    const up = y[row] - view.bottom;
    if (across >= 0 && across <= view.span && up >= 0 && up <= view.span) inView[count++] = row;
  }
  const radius = Math.min(4 * pixelRatio, Math.max(0.9 * pixelRatio, (0.2 * width) / Math.sqrt(count)));
  const margin = Math.ceil(1.5 * radius) + 1; // so that no marker wraps round an edge
  const size = width + 2 * margin;
  const pixels = new Uint8Array(4 * size * size).fill(WHITE);
  const stamps = [];
  for (const row of inView.subarray(0, count)) {
    const column = margin + Math.floor((x[row] - view.left) * scale);
    const line = margin + Math.floor((y[row] - view.bottom) * scale);
    stamps[lookOf[row]] ??= stampOf(looks[lookOf[row]], radius, size);
    press(pixels, 4 * (line * size + column), stamps[lookOf[row]]);
  }
  const left = view.left - margin / scale;
  const bottom = view.bottom - margin / scale;
  return { pixels, size, left, bottom, span: size / scale };
}

/** Those of `rows` that lie in a polygon. Filling it on a canvas makes the time independent of its corners. */
export function rowsInside({ x, y }, rows, polygon, view) {
  const size = 1024;
  const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  const across = (value) => ((value - view.left) / view.span) * size;
  const up = (value) => ((value - view.bottom) / view.span) * size;
  for (let corner = 0; corner < polygon.x.length; corner++) {
    context.lineTo(across(polygon.x[corner]), up(polygon.y[corner]));
  }
  context.fill();
  const filled = context.getImageData(0, 0, size, size).data;
  return rows.filter((row) => {
    const column = Math.floor(across(x[row]));
    const line = Math.floor(up(y[row]));
    return column >= 0 && column < size && filled[4 * (line * size + column) + 3] > 127;
  });
}
