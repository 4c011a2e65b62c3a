// The form that says what to do. Its fields have the names of the API's options, as its errors do.

import { button, byId, element } from "truemap/dom.js";

export const form = byId("order");
let upload = null;

export const chosenUpload = () => upload;

/** Shows only the fields that apply. The others are disabled too, so that they are not sent. */
export function arrange() {
  const source = !upload ? "set" : upload.isMeshes ? "meshes" : "file";
  for (const part of form.querySelectorAll("fieldset[data-when]")) {
    const applies = part.dataset.when
      .split(" ")
      .every((word) => word.split("|").some((each) => [source, form.task.value].includes(each)));
    part.hidden = !applies;
    part.disabled = !applies;
  }
  byId("chosen").textContent = upload?.title ?? "";
}

/** The options for reading belong to one file, so they start afresh with the next. */
export function choose(chosen) {
  upload = chosen;
  for (const field of byId("reading").elements) field.value = "";
  byId("reading").querySelector("details").open = false;
  byId("columns-read").textContent = "";
  arrange();
}

/** The fields that are filled in, as the parts of a form. */
export function filledIn() {
  const isFilled = ([name, value]) => name !== "task" && (value instanceof File ? value.name : value);
  return [...new FormData(form)].filter(isFilled);
}

export function listSets(names) {
  for (const menu of form.querySelectorAll("select.sets")) {
    const chosen = menu.value;
    menu.replaceChildren(menu.options[0], ...names.map((name) => new Option(name, name)));
    menu.value = names.includes(chosen) ? chosen : "";
  }
}

export function unmarkFields() {
  for (const field of form.elements) field.classList.remove("named");
}

/** Marks the fields that an error names. Returns a button for each `option='value'` that it suggests. */
export function remedies(message) {
  const fields = [...form.elements].filter(
    (field) => field.name && field.name !== "task" && field.matches(":enabled"),
  );
  const buttons = [];
  for (const field of fields) {
    const isNamed = field.name.includes("_")
      ? message.includes(field.name)
      : message.includes(`${field.name}=`);
    field.classList.toggle("named", isNamed);
    if (isNamed) field.closest("details")?.setAttribute("open", "");
    for (const [, , quoted, bare] of message.matchAll(
      new RegExp(`\\b${field.name}=(?:(['"])(.*?)\\1|(\\w+))`, "g"),
    )) {
      const value = (quoted ?? bare).replaceAll("\\t", "\t");
      const retry = () => {
        field.value = value;
        form.requestSubmit();
      };
      buttons.push(button(`Try ${field.name} = ${quoted ?? bare}`, retry));
    }
  }
  return element("span", { className: "actions" }, ...buttons);
}

export function columnsInWords({ vector, id, label, other }) {
  const roles = [
    `The vectors were read from ${vector.join(", ")}.`,
    id ? `The ids are from ${id}.` : "The ids are row numbers.",
    label ? `The labels are from ${label}.` : "There are no labels.",
    other.length ? `The other columns are ${other.join(", ")}.` : "",
  ];
  return roles.join(" ").trim();
}

export function openReading(columns) {
  byId("reading").querySelector("details").open = true;
  byId("columns-read").textContent = columnsInWords(columns);
}

form.addEventListener("change", arrange);
arrange();
