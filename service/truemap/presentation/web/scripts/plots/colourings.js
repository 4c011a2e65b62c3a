// What the points can be coloured by. A colouring has categories (`names` and `codes`), or a scale.

import { columnNames, otherCells, withoutMidnight } from "truemap/cards.js";
import { allRows, data, described } from "truemap/plots/data.js";
import { dot, FAINT, GREY, LOOKS, RAMP } from "truemap/plots/style.js";

const MAX_CATEGORIES = 1000;
const FEW_VALUES = 12; // a column with no more is coloured as categories, even if they are numbers
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

const SCORES = {
  error: {
    title: "neighbours kept",
    high: 1,
    ends: ["all its true neighbours are drawn nearest", "none is"],
  },
  drift: { title: "seed drift", high: 1, ends: ["stays in place", "moves by the layout's radius or more"] },
  outlier_score: {
    title: "distance from other rows",
    high: 3,
    ends: ["on top of other rows", "three times as far as is typical, or more"],
  },
  label_doubt: {
    title: "doubt about the label",
    high: 1,
    ends: ["its neighbours have its label", "they all have another"],
  },
};

function ofScore(name) {
  return { ...SCORES[name], low: 0, valuesIn: (layout) => layout[name] ?? data.scores[name] };
}

function ofColumn(at) {
  const texts = allRows.map((row) => otherCells(described(row))[at]?.trim() || null);
  const counts = new Map();
  for (const text of texts) if (text !== null) counts.set(text, (counts.get(text) ?? 0) + 1);
  const distinct = [...counts.keys()];
  const parse = distinct.every((text) => ISO_DATE.test(text))
    ? (text) => Date.parse(text.replace(" ", "T"))
    : Number;
  if (distinct.length > FEW_VALUES && distinct.every((text) => Number.isFinite(parse(text)))) {
    const values = Float64Array.from(texts, (text) => (text === null ? NaN : parse(text)));
    const known = allRows.filter((row) => texts[row] !== null).sort((a, b) => values[a] - values[b]);
    const ends = [known[0], known.at(-1)];
    const [low, high] = ends.map((row) => values[row]);
    return {
      low,
      high,
      ends: ends.map((row) => withoutMidnight(texts[row])),
      valuesIn: () => values,
    };
  }
  const names = distinct.sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MAX_CATEGORIES);
  const codeOf = new Map(names.map((name, code) => [name, code]));
  return { names, codes: Int32Array.from(texts, (text) => codeOf.get(text) ?? -1) };
}

const hasScore = (name) => data.scores[name] || data.layouts.some((layout) => layout[name]);

/** The first is the default. A column is looked through only once it is chosen. */
export const choices = [
  ...data.categories.map((each) => ({ key: each.key, title: each.title, make: () => each })),
  ...Object.keys(SCORES)
    .filter(hasScore)
    .map((key) => ({ key, title: SCORES[key].title, make: () => ofScore(key) })),
  ...columnNames.map((title, at) => ({
    key: `column ${title}`,
    title,
    make: () => ofColumn(at),
  })),
];

/** Among many categories, those that are picked take the first colours, so that no two share one. */
export function lookOfCategory({ names }, code, picked) {
  const place = names.length > data.colours.length && picked.includes(code) ? picked.indexOf(code) : code;
  return place % LOOKS.length;
}

/** How a panel draws each row. With a selection, the other rows are faint and lie beneath. */
export function painting(colouring, layout, picked, isSelected) {
  const { names, codes, low, high } = colouring;
  const looks = [dot(FAINT), dot(isSelected ? "#5a6472" : GREY), ...(names ? LOOKS : RAMP.map(dot))];
  const lookOfCode = names?.map((_, code) => lookOfCategory(colouring, code, picked));
  const values = colouring.valuesIn?.(layout);
  const lookOf = new Uint8Array(allRows.length);
  const layerOf = new Uint8Array(allRows.length);
  for (const row of allRows) {
    if (isSelected && !isSelected[row]) continue;
    const share = values ? Math.max(0, Math.min(1, (values[row] - low) / (high - low))) : NaN;
    const own = names ? (lookOfCode[codes[row]] ?? NaN) : Math.round(share * (RAMP.length - 1));
    lookOf[row] = Number.isNaN(own) ? 1 : 2 + own;
    layerOf[row] = names ? Math.min(2, lookOf[row]) : lookOf[row];
  }
  return { lookOf, looks, layerOf };
}
