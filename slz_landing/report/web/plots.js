// Plots against time. Each stretches to its box, so labels are HTML and lines keep their width.

/** The least round number that is no less. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= value);
}

/** Coloured bands for the phases, to fill the height of an SVG. */
function phaseBands() {
  return flight.decisions.map(({ t, phase }, index) => {
    const width = percentOfFlight((flight.decisions[index + 1]?.t ?? duration) - t);
    return svg("rect", { "data-phase": phase, x: percentOfFlight(t), width, height: "100%" });
  });
}

function plotLine({ samples, gap }, index, top) {
  const steps = samples.map(([t, value], at) => {
    const joined = at && t - samples[at - 1][0] <= gap;
    return `${joined ? "L" : "M"}${t / (duration || 1)} ${1 - Math.min(value / top, 1)}h0`;
  });
  return svg("path", { class: `line series-${index}`, d: steps.join("") });
}

/** Adds a plot, and gives the function that moves its cursor. `share` of the values must fit. */
function addPlot({ title, unit, digits, share, named, seek }) {
  const series = Object.entries(named)
    .filter(([, samples]) => samples.length)
    .map(([name, samples]) => ({ name, samples, gap: gapOf(samples), readout: html("b") }));
  if (!series.length) return () => {};
  const values = series.flatMap((s) => s.samples.map(([, value]) => value)).sort((a, b) => a - b);
  const top = roundUp(Math.max(values[Math.floor(share * (values.length - 1))] / share ** 8, 1));
  const worst = values.at(-1) > top ? `peaks at ${values.at(-1).toFixed(digits)} ${unit}` : "";
  const cursor = svg("line", { class: "cursor", y2: "100%" });
  const lines = series.map((one, index) => plotLine(one, index, top));
  const area = svg(
    "svg",
    { role: "img", "aria-label": `${title} against time` },
    ...phaseBands(),
    svg("line", { class: "rule", x2: "100%", y1: "50%", y2: "50%" }),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, ...lines),
    cursor,
  );
  for (const kind of ["pointerdown", "pointermove"]) {
    area.addEventListener(kind, (event) => {
      const box = area.getBoundingClientRect();
      if (event.buttons & 1) seek((duration * (event.clientX - box.left)) / box.width);
    });
  }
  const keys = series.map(({ name, readout }, index) =>
    html("li", {}, html("i", { class: `series-${index}` }), name, readout),
  );
  const labels = (axis, texts) => html("div", { class: axis }, ...texts.map((x) => html("span", {}, x)));
  byId("plots").append(
    html(
      "figure",
      { class: "plot" },
      html("figcaption", {}, html("h2", {}, `${title} `, html("small", {}, worst)), html("ul", { class: "legend" }, ...keys)),
      labels("up", [`${top} ${unit}`, top / 2, 0]),
      area,
      labels("along", [0, duration / 2, duration].map(seconds)),
    ),
  );
  return (t) => {
    filled(cursor, { x1: percentOfFlight(t), x2: percentOfFlight(t) }, []);
    for (const { samples, gap, readout } of series) {
      const found = valuesAt(samples, t, gap);
      readout.textContent = found ? `${found[0].toFixed(digits)} ${unit}` : "none";
    }
  };
}
