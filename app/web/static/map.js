// Draws the figures that the server made. Opening a cluster dims the others; a click on a dot opens its ruling.

const text = getComputedStyle(document.body);
const CLEAR = "rgba(0, 0, 0, 0)";
const DIMMED = 0.15;
const plots = [];

async function draw(plot) {
  const { data, layout } = JSON.parse(plot.querySelector("script").textContent);
  const look = { font: { color: text.color, family: text.fontFamily }, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR };
  look.modebar = { bgcolor: CLEAR, color: "#8a919c", activecolor: text.color };
  // Dragging would trap a finger that wants to scroll the page, and a tap must be able to show a label.
  const isTouch = matchMedia("(pointer: coarse)").matches;
  if (isTouch) look.dragmode = false;
  const buttons = layout.scene ? ["resetCameraDefault3d"] : ["zoomIn2d", "zoomOut2d", "resetScale2d"];
  // Only these buttons: Plotly's own list has one that uploads the data.
  const config = { displaylogo: false, responsive: true, modeBarButtons: [[...buttons, "toImage"]] };
  await Plotly.newPlot(plot, data, { ...layout, ...look }, config);
  const reference = document.querySelector("#reference");
  plot.on("plotly_click", ({ points: [point] }) => {
    if (!point.customdata || !reference || isTouch) return;
    const url = new URL(reference.href);
    url.searchParams.set("id", point.customdata);
    location.assign(url);
  });
  plots.push(plot);
}

function showChoice() {
  const open = document.querySelector(".clusters details[open]");
  const isDimmed = ({ meta }) => open && meta && meta.cluster !== +open.dataset.cluster;
  for (const plot of plots) Plotly.restyle(plot, { opacity: plot.data.map((trace) => (isDimmed(trace) ? DIMMED : 1)) });
  history.replaceState(null, "", open ? `#${open.id}` : location.href.replace(/#cluster-.*/, ""));
}

for (const plot of document.querySelectorAll(".plot")) await draw(plot);
document.querySelector(".clusters").addEventListener("toggle", showChoice, { capture: true });
for (const group of document.querySelectorAll(".clusters details")) group.open ||= location.hash === `#${group.id}`;
