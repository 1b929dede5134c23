// Runs in the reader's browser: the choice of theme, and the figures.
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
root.dataset.theme = localStorage.getItem("theme") ?? (prefersDark ? "dark" : "light");

/** Replaces a figure's picture with the live figure, unless that is done. slides.js calls it too. */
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
    localStorage.setItem("theme", root.dataset.theme);
  };
  for (const figure of document.querySelectorAll("figure.plot")) await draw(figure);
  root.dataset.drawn = "";
});
