// What the other scripts share. They are joined into one module, this one first.
// Words reach the page as text nodes and attributes only, never as markup.

const byId = (id) => document.getElementById(id);
const flight = JSON.parse(byId("data").textContent);
const duration = flight.moments.at(-1)?.t ?? 0;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const sentence = (words) => words.charAt(0).toUpperCase() + words.slice(1);
const phaseName = (phase) => sentence(phase.toLowerCase().replaceAll("_", " "));
const seconds = (t) => `${t.toFixed(1)} s`;
const percentOfFlight = (t) => `${(100 * clamp(t, 0, duration)) / (duration || 1)}%`;

/** How long a silence between samples must be to count as a gap. */
function gapOf(samples) {
  const steps = samples.slice(1).map(([t], index) => t - samples[index][0]);
  return Math.max(1.5, 4 * (steps.sort((a, b) => a - b)[steps.length >> 1] ?? 0));
}

/** The values of the sample at a time; none inside a gap. */
function valuesAt(samples, t, gap) {
  const sample = samples.findLast(([at]) => at <= t);
  return sample && t - sample[0] <= gap ? sample.slice(1) : null;
}

function legendItems(panel) {
  return Object.entries(flight.legends[panel] ?? {}).map(([label, rgb]) => {
    const swatch = html("i");
    swatch.style.background = `rgb(${rgb})`;
    return html("li", {}, swatch, label);
  });
}

const STALE_S = 1.5;

/** Words for a picture that is much older than its moment; else none. */
const staleness = (picture, moment) =>
  moment.t - picture.t > STALE_S ? `From ${seconds(moment.t - picture.t)} earlier` : "";
