// The pictures of what each stage saw. One that is old, refused or missing says so.

const PANELS = [
  { name: "camera", title: "Camera", camera: "colour" },
  { name: "segmentation", title: "Segmentation", camera: "colour" },
  { name: "depth", title: "Depth zones", camera: "depth" },
  { name: "roughness", title: "Roughness", none: "Nothing yet: it takes sideways flight" },
];

/** Adds a panel, and gives the function that shows a moment in it. */
function addPanel({ name, title, camera, none = "No picture yet" }) {
  const absent = flight.absent[name];
  const [image, notice, note] = [html("img", { alt: title }), html("p"), html("small")];
  const panel = html(
    "figure",
    { class: absent ? "card panel absent" : "card panel", id: name },
    html("figcaption", {}, html("h2", {}, `${title} `, note)),
    html("div", { class: "screen" }, image, notice),
    html("ul", { class: "legend" }, ...(absent ? [] : legendItems(name))),
  );
  byId("panels").append(panel);
  return (moment) => {
    const picture = moment.pictures[name];
    const stale = picture ? staleness(picture, moment) : absent ?? none;
    image.hidden = !picture;
    if (picture) image.src = flight.pictures[picture.number];
    note.textContent = picture?.note ?? "";
    notice.textContent = [stale, sentence(moment.remarks[camera] ?? "")].filter(Boolean).join(". ");
    panel.classList.toggle("stale", Boolean(stale));
  };
}
