// Draws the figures that the server made. A click on a ruling opens it.

const text = getComputedStyle(document.body);
const CLEAR = "rgba(0, 0, 0, 0)";

for (const plot of document.querySelectorAll(".plot")) {
  const { data, layout } = JSON.parse(plot.querySelector("script").textContent);
  const look = { font: { color: text.color, family: text.fontFamily }, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR };
  // Dragging would trap a finger that wants to scroll the page.
  if (matchMedia("(pointer: coarse)").matches) look.dragmode = false;
  const buttons = layout.scene && data[0].z ? ["resetCameraDefault3d"] : ["zoomIn2d", "zoomOut2d", "resetScale2d"];
  const config = { displaylogo: false, responsive: true, modeBarButtons: [[...buttons, "toImage"]] };
  await Plotly.newPlot(plot, data, { ...layout, ...look }, config);
  plot.on("plotly_click", ({ points: [point] }) => {
    if (!point.customdata) return;
    const url = new URL(document.querySelector("#reference").href);
    url.searchParams.set("id", point.customdata);
    location.assign(url);
  });
}
