// Rows as small cards, with a thumbnail where there is one. Users' text goes in as text alone.
"use strict";

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const thumbnails = embedded("thumbnails");
const images = { batch: new Map(thumbnails.batch), catalogue: new Map(thumbnails.catalogue) };

{% include "element.js" %}

function furnish(card) {
  const image = images[card.dataset.side].get(card.dataset.id);
  card.querySelector("span").replaceChildren(element("bdi", {}, card.dataset.id));
  if (image) card.prepend(element("img", { src: `data:image/webp;base64,${image}`, alt: "" }));
  return card;
}

function cardOf(id, note) {
  const card = element("button", { className: "item", title: id }, element("span"), element("small", {}, note ?? ""));
  Object.assign(card.dataset, { id, side: "batch" });
  return furnish(card);
}

document.querySelectorAll(".item").forEach(furnish);
