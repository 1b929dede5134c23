// Runs in the reader's browser: the choice of theme, and the figures.
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
root.dataset.theme = localStorage.getItem("theme") ?? (prefersDark ? "dark" : "light");

addEventListener("DOMContentLoaded", async () => {
  document.getElementById("theme").onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  };
  for (const figure of document.querySelectorAll("figure.plot")) {
    const { data, layout, frames, config } = JSON.parse(figure.firstChild.textContent);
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
  root.dataset.drawn = "";
});
