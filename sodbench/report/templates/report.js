"use strict";

const ROWS_AT_ONCE = 100;
const alphabet = new Intl.Collator("en", { numeric: true });

// Sorts items by a key that is text or a number. Missing scores come last either way.
function sortBy(items, key, direction) {
  return items.sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
    return direction * (typeof a === "string" ? alphabet.compare(a, b) : a - b);
  });
}

// Calls sort(column, direction) on a click: numbers start from the highest, names from A.
function sortOnClick(headings, sort) {
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const ascending = before ? before === "descending" : heading.classList.contains("name");
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sort(column, ascending ? 1 : -1);
    });
  });
}

function makeSortable(table) {
  const body = table.tBodies[0];
  sortOnClick([...table.tHead.lastElementChild.cells], (column, direction) => {
    const rows = [...body.rows];
    const numeric = rows.some((row) => "value" in row.cells[column].dataset);
    const key = ({ cells }) =>
      numeric ? parseFloat(cells[column].dataset.value) : cells[column].textContent;
    body.append(...sortBy(rows, key, direction));
  });
}

function linkLegend(figure) {
  const parts = [...figure.querySelectorAll('[id^="legend-"], [id^="curve-"]')];
  const method = (part) => part.id.split("-")[1];
  const pick = (chosen) =>
    parts.forEach((part) => part.classList.toggle("faded", !!chosen && method(part) !== chosen));
  for (const part of parts) {
    part.addEventListener("pointerenter", () => pick(method(part)));
    part.addEventListener("pointerleave", () => pick(null));
  }
}

async function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Int16Array(await new Response(stream).arrayBuffer());
}

function element(tag, content, className = "") {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

async function showVideos(box) {
  const { videos, methods, metrics, missing, first } = JSON.parse(
    box.querySelector("script").textContent,
  );
  const [menu, search, more] = ["select", "input", ".more"].map((s) => box.querySelector(s));
  let metric, thousandths;
  let [sortColumn, sortDirection, limit] = [null, 1, ROWS_AT_ONCE];

  function score(video, method) {
    const value = thousandths[method * videos.length + video];
    return value === missing ? NaN : value / 1000;
  }

  function row(video) {
    const scores = methods.map((_, method) => score(video, method));
    const known = scores.filter((value) => !Number.isNaN(value));
    const best = known.length > 1 && (metric.higherIsBetter ? Math.max : Math.min)(...known);
    const cells = scores.map((value) =>
      element("td", [Number.isNaN(value) ? "-" : value.toFixed(3)], value === best ? "best" : ""),
    );
    return element("tr", [element("td", [videos[video]], "name"), ...cells]);
  }

  function draw() {
    const wanted = search.value.toLowerCase();
    const found = [...videos.keys()].filter((video) => videos[video].toLowerCase().includes(wanted));
    const key = (video) => (sortColumn ? score(video, sortColumn - 1) : videos[video]);
    if (sortColumn !== null) sortBy(found, key, sortDirection);
    const shown = found.slice(0, limit);
    box.querySelector("tbody").replaceChildren(...shown.map(row));
    box.querySelector("output").textContent =
      `${metric.label} for ${shown.length} of ${found.length} videos; the best of a row is bold.`;
    more.hidden = shown.length === found.length;
  }

  async function load() {
    const chosen = metrics[menu.selectedIndex];
    const inflated = await inflate(chosen.scores);
    if (chosen !== metrics[menu.selectedIndex]) return; // A later choice has overtaken this one.
    [metric, thousandths] = [chosen, inflated];
    draw();
  }

  menu.append(...metrics.map(({ label }) => new Option(label)));
  menu.selectedIndex = first;
  await load();
  const headings = ["Video", ...methods].map((name, column) =>
    element("th", [element("button", [name])], column ? "" : "name"),
  );
  box.querySelector("thead tr").append(...headings);
  sortOnClick(headings, (column, direction) => {
    [sortColumn, sortDirection] = [column, direction];
    draw();
  });
  menu.addEventListener("change", load);
  search.addEventListener("input", draw);
  more.addEventListener("click", () => {
    limit *= 2;
    draw();
  });
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll(".curves").forEach(linkLegend);
document.querySelectorAll(".videos").forEach(showVideos);
