// Searchable tables and the gene look-up. Data reach the page only as text nodes, never as markup.
"use strict";

const PAGE_ROWS = 10;
const SHORT_TABLE_ROWS = 40;
const BIN_WIDTH = 0.5; // of the histograms of log2CPM
const FIT = ["mu", "sd", "alpha", "beta", "rho"];
const FACT_LABELS = { gdi: "GDI", partners: "strongest partners" };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** The columns, each {name, numeric, values}, that embedding.py packed into a script element. */
function unpack(script) {
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Tables

function sortRows(rows, { numeric, values }, direction) {
  const number = (row) => Number(values[row].replace("inf", "Infinity"));
  const words = new Intl.Collator("en", { numeric: true });
  const compare = numeric ? (a, b) => number(a) - number(b) || 0 : (a, b) => words.compare(values[a], values[b]);
  const empty = (row) => values[row] === "";
  rows.sort((a, b) => empty(a) - empty(b) || direction * compare(a, b));
}

async function showTable(figure) {
  const columns = await unpack(figure.querySelector("script"));
  const rows = [...columns[0].values.keys()];
  if (!rows.length) return figure.append(element("p", {}, "No rows."));
  const pageRows = rows.length <= SHORT_TABLE_ROWS ? rows.length : PAGE_ROWS;
  let start = 0;

  const showFrom = (row) => { start = row; draw(); };
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search this table", oninput: () => showFrom(0) });
  const back = element("button", { ariaLabel: "Earlier rows", onclick: () => showFrom(start - pageRows) }, "‹");
  const forward = element("button", { ariaLabel: "Later rows", onclick: () => showFrom(start + pageRows) }, "›");
  const status = element("span");
  const body = element("tbody");
  const headings = columns.map((column) => {
    const heading = element("th", { className: column.numeric ? "number" : "" }, element("button", {}, column.name));
    heading.onclick = () => {
      const ascending = heading.ariaSort !== "ascending";
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = ascending ? "ascending" : "descending";
      sortRows(rows, column, ascending ? 1 : -1);
      showFrom(0);
    };
    return heading;
  });

  function draw() {
    const wanted = search.value.trim().toLowerCase();
    const found = rows.filter((row) => columns.some(({ values }) => values[row].toLowerCase().includes(wanted)));
    const shown = found.slice(start, start + pageRows);
    const cell = ({ numeric, values }, row) =>
      element("td", { className: numeric ? "number" : values[row].length > 40 ? "long" : "" }, values[row]);
    body.replaceChildren(...shown.map((row) => element("tr", {}, ...columns.map((column) => cell(column, row)))));
    status.textContent = found.length ? `${start + 1}–${start + shown.length} of ${found.length}` : "No row matches.";
    back.disabled = start === 0;
    forward.disabled = start + pageRows >= found.length;
  }

  draw();
  const pager = pageRows < rows.length ? [back, forward] : [];
  if (rows.length > 5) figure.append(element("div", { className: "controls" }, search, ...pager, status));
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
  figure.append(element("div", { className: "rows" }, table));
}

// The gene look-up

/** Stirling's series, after stepping up to where it is accurate. */
function logGamma(x) {
  if (x < 7) return logGamma(x + 1) - Math.log(x);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + 1 / (12 * x) - 1 / (360 * x ** 3);
}

/** A gene's histogram under the two components of its fit (docs/methods/mixtures.md). */
function drawFit(facts) {
  const counts = facts.histogram.split(",").map(Number);
  const area = counts.reduce((sum, count) => sum + count) * BIN_WIDTH;
  const [mu, sd, alpha, beta, rho] = FIT.map((name) => parseFloat(facts[name]));
  const low = (v) => (1 - rho) * Math.exp(alpha * Math.log(beta) - logGamma(alpha) + (alpha - 1) * Math.log(v) - beta * v);
  const high = (v) => (rho * Math.exp(-(((v - mu) / sd) ** 2) / 2)) / (sd * Math.sqrt(2 * Math.PI));
  const grid = Array.from({ length: 200 }, (_, step) => ((step + 1) * counts.length * BIN_WIDTH) / 200);
  const curves = Number.isNaN(mu) ? [] : [[low, "#0072B2"], [high, "#D55E00"]];
  const tallest = Math.max(...counts);
  const top = Math.min(2 * tallest, Math.max(tallest, ...curves.flatMap(([density]) => grid.map((v) => area * density(v)))));
  const x = (value) => 10 + 14 * value;
  const y = (count) => 100 - (95 * count) / top;

  const parts = counts.map((count, bin) =>
    shape("rect", { x: x(bin * BIN_WIDTH), y: y(count), width: 6.4, height: 100 - y(count), fill: "#C8CDD2" }));
  for (const [density, stroke] of curves) {
    parts.push(shape("polyline", { points: grid.map((v) => `${x(v)},${y(area * density(v))}`).join(" "), stroke, fill: "none" }));
  }
  const cut = parseFloat(facts.cut);
  if (Number.isFinite(cut)) parts.push(shape("path", { d: `M${x(cut)} 0V100`, stroke: "black", "stroke-dasharray": 3 }));
  for (const tick of [0, 5, 10, 15, 20]) parts.push(shape("text", { x: x(tick), y: 112 }, tick));
  const key = "Cells by log2CPM." + (curves.length ? " Blue: the low component; red: the high one." : "");
  return [
    shape("svg", { viewBox: "0 0 300 116", role: "img" }, ...parts),
    element("p", {}, key + (Number.isFinite(cut) ? " Dashes: the cut." : "")),
  ];
}

function geneCard(dataset, columns, row) {
  const { gene, symbol, ...facts } = Object.fromEntries(columns.map(({ name, values }) => [name, values[row]]));
  const card = element("div", { className: "card" }, element("h3", {}, `${symbol} in ${dataset}`));
  if (gene !== symbol) card.append(element("p", {}, gene));
  if (/[1-9]/.test(facts.histogram ?? "")) card.append(...drawFit(facts));
  const list = element("dl");
  if (facts.mu) list.append(element("dt", {}, "fit"), element("dd", {}, FIT.map((name) => `${name}\u00a0${facts[name]}`).join(", ")));
  for (const [name, value] of Object.entries(facts)) {
    if (value === "" || name === "histogram" || FIT.includes(name)) continue;
    list.append(element("dt", {}, FACT_LABELS[name] ?? name.replaceAll("_", " ")), element("dd", {}, value));
  }
  card.append(list);
  return card;
}

function offerGenes(section) {
  const input = section.querySelector("input");
  let loading; // on first use, so that a large study opens quickly
  const load = () => (loading ??= Promise.all(
    [...section.querySelectorAll("script")].map(async (script) => [script.dataset.dataset, await unpack(script)])));
  input.onfocus = load;
  input.oninput = async () => {
    const datasets = await load();
    const wanted = input.value.trim().toLowerCase();
    const cards = [];
    const suggestions = new Set();
    for (const [dataset, columns] of wanted ? datasets : []) {
      const [genes, symbols] = columns;
      symbols.values.forEach((symbol, row) => {
        const names = [symbol.toLowerCase(), genes.values[row].toLowerCase()];
        if (names.includes(wanted)) cards.push(geneCard(dataset, columns, row));
        else if (suggestions.size < 12 && names[0].startsWith(wanted)) suggestions.add(symbol);
      });
    }
    if (wanted && !cards.length) cards.push(element("p", {}, "No analysed gene has this name."));
    section.querySelector(".cards").replaceChildren(...cards);
    section.querySelector("datalist").replaceChildren(...[...suggestions].map((value) => element("option", { value })));
  };
}

document.querySelector("nav details").open = matchMedia("(min-width: 62rem)").matches;
document.querySelectorAll("figure.table").forEach(showTable);
document.querySelectorAll("#genes").forEach(offerGenes);
