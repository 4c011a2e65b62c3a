// The linked layouts and their controls. Whatever is selected or chosen in one is marked in all.

import { button, byId, counted, element } from "truemap/dom.js";
import { choices, painting } from "truemap/plots/colourings.js";
import { allRows, data, maskOf, rowWith, trueNeighbors } from "truemap/plots/data.js";
import { ofPoint, ofSelection } from "truemap/plots/details.js";
import { legendEntries } from "truemap/plots/legend.js";
import { Panel } from "truemap/plots/panel.js";
import { rowsMatching } from "truemap/plots/search.js";
import { showTooltip } from "truemap/plots/tooltip.js";

const details = byId("selection");
const state = {
  colouring: null,
  picked: [], // the categories that are picked in the legend
  rows: [], // the selection
};

const handlers = {
  tap: (panel, row) => (row === null ? clear() : choosePoint(row, panel)),
  hover: showTooltip,
  lasso: (panel, rows) => select(rows, { panel }),
};
const frames = [...document.querySelectorAll(".layout")];
export const panels = frames.map((frame, index) => new Panel(data.layouts[index], frame, handlers));

function paint() {
  const { colouring, picked, rows } = state;
  const isSelected = rows.length ? maskOf(rows) : null;
  const shared = colouring.names && painting(colouring, null, picked, isSelected);
  for (const panel of panels) {
    panel.gaps.visible = colouring.key === "group";
    panel.paint(shared || painting(colouring, panel.layout, picked, isSelected));
  }
  byId("legend").replaceChildren(...legendEntries(colouring, picked, toggle));
}

/** The box goes beneath the panel that is in use, so that it neither covers a plot nor lies far from it. */
function showDetails(content, panel) {
  details.hidden = !content;
  if (!content) return;
  const heading = element(
    "div",
    { className: "heading" },
    ...content.heading,
    button("Close", clear, "close"),
  );
  details.replaceChildren(heading, ...content.body.filter(Boolean));
  (panel ?? panels[0]).frame.after(details);
}

/** Returns the row's false neighbours in each panel. */
function markPoint(row) {
  const truly = row === null ? [] : trueNeighbors(row);
  return panels.map((panel) => {
    const falsely = panel.mark(row, truly);
    const reading = `${truly.length - falsely.length} of its ${truly.length} true neighbours are drawn nearest`;
    panel.frame.querySelector(".reading").textContent = truly.length ? reading : "";
    return falsely;
  });
}

export function select(rows, { panel, picked = [] } = {}) {
  Object.assign(state, { rows, picked });
  markPoint(null);
  paint();
  showDetails(rows.length ? ofSelection(rows) : null, panel);
}

function clear() {
  byId("find").value = "";
  byId("found").textContent = "";
  select([]);
}

function choosePoint(row, panel = panels[data.bestLayout]) {
  const index = panels.indexOf(panel);
  const falsely = markPoint(row)[index];
  const layoutChoice = element(
    "select",
    { ariaLabel: "Layout" },
    ...data.layouts.map(({ title }) => new Option(title)),
  );
  layoutChoice.selectedIndex = index;
  layoutChoice.onchange = () => choosePoint(row, panels[layoutChoice.selectedIndex]);
  const content = ofPoint(row, trueNeighbors(row), falsely, layoutChoice);
  if (state.rows.length)
    content.heading.push(button("Back to the selection", () => select(state.rows, { ...state, panel })));
  showDetails(content, panel);
}

function pick(picked) {
  const wanted = new Set(picked);
  select(
    allRows.filter((row) => wanted.has(state.colouring.codes[row])),
    { picked },
  );
}

function toggle(code) {
  const { picked } = state;
  pick(picked.includes(code) ? picked.filter((each) => each !== code) : [...picked, code]);
}

function colourBy(key) {
  byId("colouring").value = key;
  state.colouring = choices.find((choice) => choice.key === key).make();
  state.picked = [];
  paint();
}

function find(query) {
  const rows = query ? rowsMatching(query) : [];
  byId("found").textContent =
    query && (rows.length ? `Found in ${counted(rows.length, "row")}` : "Not found");
  select(rows.length === 1 ? [] : rows);
  if (rows.length === 1) choosePoint(rows[0]);
}

/** Cards, classes and islands anywhere on the page lead to the plots. Returns whether this one does. */
function follow({ id, side, classes, layout, island }) {
  if (classes) {
    const labels = JSON.parse(classes);
    colourBy("class");
    pick(labels.map((label) => state.colouring.names.indexOf(label)).filter((code) => code >= 0));
  } else if (island) {
    const panel = panels[layout];
    select(
      allRows.filter((row) => panel.layout.island[row] === Number(island)),
      { panel },
    );
  } else if (rowWith(id, side) !== null) {
    choosePoint(rowWith(id, side), panels[layout]);
  } else {
    return false;
  }
  return true;
}

function dragTo(action) {
  byId("dragging").value = action;
  for (const panel of panels) panel.dragTo(action);
}

byId("colouring").append(...choices.map(({ key, title }) => new Option(title, key)));
byId("colouring").onchange = ({ target }) => colourBy(target.value);
byId("dragging").onchange = ({ target }) => dragTo(target.value);
byId("find").oninput = ({ target }) => find(target.value.trim());
byId("reset").onclick = () => {
  for (const panel of panels) panel.resetZoom();
};
for (const panel of panels) {
  panel.frame.querySelector(".save").onclick = () => panel.saveTool.do.emit("save");
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && clear());
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-id], [data-classes], [data-island]");
  const isCopyingText = link?.matches(".card") && !getSelection().isCollapsed;
  const isInDetails = details.contains(link);
  if (link && !isCopyingText && follow(link.dataset) && !isInDetails) byId("layouts").scrollIntoView();
});

colourBy(choices[0].key);
await Promise.all(panels.map((panel) => Bokeh.Plotting.show(panel.plot, panel.box)));
dragTo(matchMedia("(pointer: coarse)").matches ? "scroll" : "select");
byId("layouts").ariaBusy = "false";
