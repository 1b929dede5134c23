// Runs in the reader's browser: the choice of theme, and the figures.
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
root.dataset.theme = prefersDark ? "dark" : "light";
try {
  root.dataset.theme = localStorage.getItem("theme") ?? root.dataset.theme;
} catch { /* Storage is refused. */ }

/** Replaces a figure's picture with the live figure, unless that is done. slides.js and live pages call it too. */
async function draw(figure) {
  const source = figure.querySelector(":scope > script");
  if (!source) return;
  const { data, layout, frames, config } = JSON.parse(source.textContent);
  const plot = document.createElement("div");
  figure.replaceChildren(plot);
  await Plotly.newPlot(plot, {
    data,
    layout,
    frames,
    config: { responsive: true, displaylogo: false, ...config },
  });
  await new Promise((resolve) => setTimeout(resolve)); // Lets the reader scroll meanwhile.
}

addEventListener("DOMContentLoaded", async () => {
  if (document.querySelector(".reveal")) return; // Slides draw their figures as they come up.
  document.getElementById("theme").onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    try {
      localStorage.setItem("theme", root.dataset.theme);
    } catch { /* The choice lasts for this page. */ }
  };
  // A page from the disk can start no worker.
  if (location.protocol !== "file:") import("./live/page.js");
  for (const figure of document.querySelectorAll("figure.plot")) await draw(figure);
  root.dataset.drawn = "";
});
