// Whether some rows are a real group. The report found the data's groups without a look at any plot, and
// this sets the rows against them.

import { counted, percent } from "truemap/dom.js";
import { allRows, data, maskOf } from "truemap/plots/data.js";

const NEARLY_ALL = 0.9;
const FEW = 0.005; // of all the rows
const MOST = 0.75; // as for an island's status

function tally(clusterOf, rows) {
  const counts = [];
  for (const row of rows) counts[clusterOf[row]] = (counts[clusterOf[row]] ?? 0) + 1;
  return counts;
}

/** The clusters that the rows are in, the one with most of them first. `match` is 1 if they are just that one. */
function overlaps(clusterOf, rows) {
  const sizes = tally(clusterOf, allRows);
  const found = tally(clusterOf, rows).flatMap((count, cluster) => {
    const purity = count / rows.length;
    const coverage = count / sizes[cluster];
    return { cluster, count, size: sizes[cluster], purity, coverage, match: Math.min(purity, coverage) };
  });
  return found.sort((a, b) => b.count - a.count);
}

function shareOfNeighborsInside(rows) {
  const isSelected = maskOf(rows);
  let inside = 0;
  for (const row of rows) {
    for (let at = row * data.k; at < (row + 1) * data.k; at++) inside += isSelected[data.neighbors[at]];
  }
  return inside / (rows.length * data.k);
}

function isTouchingIsland({ island, touching }, rows) {
  if (!touching?.length) return false;
  const [{ cluster, match }] = overlaps(island, rows);
  return match >= MOST && touching.includes(cluster);
}

function judged(rows, inside) {
  const found = overlaps(data.group, rows);
  const [main] = found;
  if (data.isSampled && inside === 1 && main.coverage < MOST && rows.length < FEW * allRows.length) {
    return [
      "caveat",
      "These rows keep to themselves. The test for gaps ran on a sample, and may have missed so few.",
    ];
  }
  if (main.size === allRows.length) {
    return ["no", "This is not a group of its own. The data is one group, with no gap in it."];
  }
  const held = `${main.count.toLocaleString("en")} of the ${counted(main.size, "row")} of group ${main.cluster}`;
  const nOthers = rows.length - main.count;
  const holds = `It holds ${held}${nOthers ? `, and ${counted(nOthers, "row")} of other groups` : ""}.`;
  const nWhole = found.filter(({ coverage }) => coverage > 0.5).length;
  if (nWhole > 1) {
    return ["no", `This is not one group. It holds most of ${nWhole} real groups, with gaps between them.`];
  }
  if (main.match >= NEARLY_ALL)
    return ["yes", `This is a real group, with a gap around it in the data. ${holds}`];
  if (main.match >= MOST)
    return ["caveat", `This is roughly a real group, but its edge lies elsewhere. ${holds}`];
  if (main.purity < NEARLY_ALL) {
    return ["no", `This is not one group. Its rows come from ${found.length} real groups. ${holds}`];
  }
  if (data.layouts.some((layout) => isTouchingIsland(layout, rows))) {
    return ["caveat", `The data thins out around these rows, but not enough to call it a gap. ${holds}`];
  }
  return [
    "no",
    `This is not a group of its own, but part of a larger one with no gap between them. ${holds}`,
  ];
}

/** `yes`, `caveat` or `no`, with the reason. It is null if the report has not tested the data for groups. */
export function realness(rows) {
  if (!data.group || !data.k) return null;
  const inside = shareOfNeighborsInside(rows);
  const [answer, reason] = judged(rows, inside);
  return { answer, reason: `${reason} ${percent(inside)} of their true neighbours are among them.` };
}
