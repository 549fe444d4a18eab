// The ground map, with the path and the ranked sites on it, and the table of those sites.

const MAP_SIDE = 400;
const MAP_SPANS_M = [36, 90];
const trackGap = gapOf(flight.track);

/** The whole path if it fits. Otherwise `centre` is null, and the view follows the vehicle. */
function framing() {
  const places = flight.track.map(([, ...at]) => at);
  for (const { sites } of flight.moments) places.push(...sites.filter((s) => s.chosen).map((s) => s.at));
  const ends = [0, 1].map((axis) => {
    const values = places.map((at) => at[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const wanted = Math.max(...ends.map(([low, high]) => high - low)) + 26;
  const fits = places.length && wanted <= MAP_SPANS_M[1];
  return {
    span: clamp(wanted, ...MAP_SPANS_M),
    centre: fits ? ends.map(([low, high]) => (low + high) / 2) : null,
  };
}

const mapFrame = framing();
const mapImage = svg("image", { preserveAspectRatio: "none" });
const mapMarks = svg("g");
byId("map").append(mapImage, mapMarks);
byId("map").style.background = `rgb(${flight.legends.map.Unseen})`;
byId("map-legend").append(...legendItems("map"));

function drawMap(moment, t) {
  const flown = flight.track.filter(([at]) => at >= moment.map_since && at <= t);
  const centre = mapFrame.centre ?? flown.at(-1)?.slice(1) ?? [0, 0];
  const scale = MAP_SIDE / mapFrame.span;
  const place = ([east, north]) => [
    MAP_SIDE / 2 + scale * (east - centre[0]),
    MAP_SIDE / 2 - scale * (north - centre[1]),
  ];
  const picture = moment.pictures.map;
  if (picture) {
    const [x, y] = place(picture.box);
    const [width, height] = picture.box.slice(2).map((metres) => scale * metres);
    filled(mapImage, { x, y, width, height, href: flight.pictures[picture.number] }, []);
  } else {
    mapImage.removeAttribute("href");
  }
  byId("map-note").textContent = picture ? staleness(picture, moment) || "north up" : "none yet";
  const vehicle = valuesAt(flown, t, trackGap);
  const sites = moment.sites.map((site, index) => ({ ...site, rank: index + 1 }));
  mapMarks.replaceChildren(
    svg("polyline", { class: "path", points: flown.map(([, ...at]) => place(at)).join(" ") }),
    ...(vehicle ? [vehicleMark(place(vehicle))] : []),
    ...sites.sort((a, b) => a.chosen - b.chosen).map((site) => siteMark(site, place(site.at), scale)),
    svg("path", { class: "scale", d: `M14 380v6h${10 * scale}v-6` }),
    svg("text", { x: 14 + 5 * scale, y: 374 }, "10 m"),
  );
}

function siteMark(site, [x, y], scale) {
  return svg(
    "g",
    { class: site.chosen ? "site chosen" : "site", transform: `translate(${x} ${y})` },
    svg("circle", { class: "clearance", r: scale * (site.clearance ?? 0) }),
    svg("circle", { class: "badge", r: 9 }),
    svg("text", {}, site.standing === "lookout" ? "?" : site.rank),
  );
}

function vehicleMark([x, y]) {
  const rotors = [[-11, -11], [11, -11], [11, 11], [-11, 11]];
  return svg(
    "g",
    { id: "vehicle", transform: `translate(${x} ${y})` },
    svg("path", { d: "M-8 -8L8 8M8 -8L-8 8" }),
    ...rotors.map(([cx, cy]) => svg("circle", { cx, cy, r: 4.5 })),
  );
}

function listSites({ sites }) {
  const metres = (value) => (value === null ? "none seen" : `${value.toFixed(1)} m`);
  const rows = sites.map((site, index) => {
    const measures = [site.risk?.toFixed(2) ?? "", metres(site.clearance), metres(site.person)];
    const cells = [site.standing, ...(site.standing === "lookout" ? ["", "", ""] : measures)];
    return html(
      "tr",
      { class: site.chosen ? "chosen" : "" },
      html("th", { scope: "row" }, `${index + 1}${site.chosen ? " chosen" : ""}`),
      ...cells.map((cell) => html("td", {}, cell)),
    );
  });
  const none = html("tr", {}, html("td", { colspan: 5 }, "No safe site is known."));
  byId("sites").replaceChildren(...(rows.length ? rows : [none]));
}
