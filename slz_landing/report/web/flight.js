// The heading, the decisions, and the time that everything else follows.

const NO_MOMENT = { t: 0, decision: null, map_since: 0, remarks: {}, sites: [], pictures: {} };
const LONGEST_PLAY_S = 90;
const scrubber = byId("scrubber");
let now = 0;
let shown = null;
let animation = null;

function writeHeading() {
  byId("source").textContent = flight.source;
  filled(byId("headline"), { class: flight.verdict }, [flight.headline]);
  for (const [label, value] of Object.entries(flight.facts)) {
    byId("facts").append(html("div", {}, html("dt", {}, label), html("dd", {}, value)));
  }
  if (flight.truth_uri) {
    byId("truth").hidden = false;
    byId("truth").querySelector("img").src = flight.truth_uri;
  }
  const leftOut = flight.decision_count - flight.decisions.length;
  if (leftOut) byId("left-out").textContent = `${leftOut} in the middle are left out`;
}

/** The decisions and the simulator's faults, in order, each with its button. */
function listEvents() {
  const faults = Object.entries(flight.faults).map(([name, t]) => (
    { t, phase: "FAULT", reason: `simulated: ${name}` }
  ));
  for (const { t } of faults) {
    byId("phases").append(svg("circle", { "data-phase": "FAULT", cx: percentOfFlight(t), cy: -6, r: 4 }));
  }
  return [...faults, ...flight.decisions].sort((a, b) => a.t - b.t).map(({ t, phase, reason }) => {
    const button = html(
      "button",
      { "data-phase": phase },
      html("time", {}, seconds(Math.max(t, 0))),
      html("span", { class: "phase" }, phaseName(phase)),
      html("span", {}, sentence(reason)),
    );
    const at = clamp(t, 0, duration);
    button.addEventListener("click", () => seek(at));
    byId("decisions").append(html("li", {}, button));
    return { t: at, phase, reason, button };
  });
}

function showDecision() {
  const current = events.findLast(({ t, phase }) => t <= now && phase !== "FAULT");
  // Where decisions were left out, the moment still knows its own.
  const decision = current && shown.t > current.t ? shown.decision : current;
  byId("phase").textContent = decision ? phaseName(decision.phase) : "Not begun";
  byId("phase").dataset.phase = decision?.phase ?? "IDLE";
  byId("reason").textContent = sentence(decision?.reason ?? "");
  if (current && !current.button.hasAttribute("aria-current")) {
    const list = byId("decisions");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    current.button.setAttribute("aria-current", "step");
    const { offsetTop, offsetHeight } = current.button;
    list.scrollTop = clamp(list.scrollTop, offsetTop + offsetHeight - list.clientHeight, offsetTop);
  }
}

function show(t) {
  now = clamp(t, 0, duration);
  const moment = flight.moments.findLast((kept) => kept.t <= now) ?? NO_MOMENT;
  if (moment !== shown) {
    shown = moment;
    for (const panel of panels) panel(moment);
    listSites(moment);
  }
  drawMap(moment, now);
  for (const plot of plots) plot(now);
  showDecision();
  scrubber.value = now;
  scrubber.setAttribute("aria-valuetext", `${seconds(now)}, ${byId("now").textContent}`);
  byId("clock").textContent = `${now.toFixed(1)} of ${seconds(duration)}`;
}

function seek(t) {
  setPlaying(false);
  show(t);
}

/** To the next of some timed things, or with `way` -1 to the one before. */
function step(things, way) {
  const next = way > 0 ? things.find(({ t }) => t > now) : things.findLast(({ t }) => t < now);
  seek(next?.t ?? (way > 0 ? duration : 0));
}

function setPlaying(playing) {
  cancelAnimationFrame(animation);
  animation = null;
  filled(byId("play"), { "aria-label": playing ? "Pause" : "Play", class: playing ? "playing" : "" }, []);
  if (!playing) return;
  const [from, began] = [now < duration ? now : 0, performance.now()];
  const speed = Math.max(duration / LONGEST_PLAY_S, 1);
  const advance = () => {
    show(from + (speed * (performance.now() - began)) / 1000);
    if (now < duration) animation = requestAnimationFrame(advance);
    else setPlaying(false);
  };
  advance();
}

const KEYS = {
  " ": () => setPlaying(animation === null),
  ArrowLeft: () => step(flight.moments, -1),
  ArrowRight: () => step(flight.moments, 1),
  p: () => step(events, -1),
  n: () => step(events, 1),
};

function onKey(event) {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target.closest("button");
  if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

writeHeading();
byId("phases").append(...phaseBands());
const events = listEvents();
const panels = PANELS.map(addPanel);
const plots = [
  { title: "Height", unit: "m", digits: 1, share: 1, named: { "Above the surface": flight.heights } },
  {
    title: "Latency", unit: "ms", digits: 0, share: 0.97,
    named: { "Exposure to sites": flight.latencies, Computing: flight.computing },
  },
].map((plot) => addPlot({ ...plot, seek }));
byId("plots").hidden = !byId("plots").children.length;
scrubber.max = duration;
scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
byId("play").addEventListener("click", KEYS[" "]);
byId("earlier").addEventListener("click", KEYS.p);
byId("later").addEventListener("click", KEYS.n);
document.addEventListener("keydown", onKey);
// Open on the first choice of a site, where there is something to see.
show(flight.moments.find(({ sites }) => sites.some((site) => site.chosen))?.t ?? 0);
