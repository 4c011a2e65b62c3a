// Rows as small cards, with a thumbnail and other columns where there are any. Users' text goes in as text alone.
"use strict";

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const thumbnails = embedded("thumbnails");
const images = { batch: new Map(thumbnails.batch), catalogue: new Map(thumbnails.catalogue) };
const excerpts = Object.fromEntries(Object.entries(embedded("excerpts")).map(([side, rows]) => [side, new Map(rows)]));

{% include "element.js" %}

function furnish(card) {
  const image = images[card.dataset.side].get(card.dataset.id);
  card.querySelector("span").replaceChildren(element("bdi", {}, card.dataset.id));
  if (image) card.prepend(element("img", { src: `data:image/webp;base64,${image}`, alt: "" }));
  for (const [column, text] of excerpts[card.dataset.side].get(card.dataset.id) ?? []) {
    card.append(element("q", { title: column }, text));
  }
  return card;
}

function cardOf(id, note) {
  const card = element("button", { className: "item", title: id }, element("span"), element("small", {}, note ?? ""));
  Object.assign(card.dataset, { id, side: "batch" });
  return furnish(card);
}

document.querySelectorAll(".item").forEach(furnish);
