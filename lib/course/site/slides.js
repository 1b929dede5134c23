// Runs in the lecturer's browser: starts reveal.js, and sizes each screen's content to fill it.
const [WIDTH, HEIGHT] = [1280, 720];
const [SMALLEST, LARGEST] = [0.75, 1.6];

/** Takes the largest scale at which nothing overflows. Below the smallest, the screen scrolls. */
function fit(screen) {
  const overflows = (part) => part.scrollWidth > part.clientWidth + 1;
  // A transform, unlike `zoom`, is something that Plotly allows for when it follows the pointer.
  for (let scale = LARGEST; scale > SMALLEST - 0.01; scale -= 0.05) {
    const style = {
      width: `${WIDTH / scale}px`,
      transform: `scale(${scale})`,
      transformOrigin: "0 0",
    };
    Object.assign(screen.style, style);
    const parts = [
      screen,
      ...screen.querySelectorAll("pre, .output, .rich > *, .katex-display, .scroll"),
    ];
    if (screen.offsetHeight * scale <= HEIGHT && !parts.some(overflows)) return;
  }
}

addEventListener("DOMContentLoaded", async () => {
  const refit = () => fit(Reveal.getCurrentSlide().querySelector(".screen"));
  // Dragging a slider on a touch screen must not turn the page.
  for (const plot of document.querySelectorAll("figure.plot")) plot.dataset.preventSwipe = "";
  await Reveal.initialize({
    width: WIDTH,
    height: HEIGHT,
    center: false,
    hash: true,
    navigationMode: "linear",
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
  });
  Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Show or hide the notes" }, () => {
    Reveal.configure({ showNotes: !Reveal.getConfig().showNotes });
    Reveal.layout(); // The notes take a part of the window.
  });
  const enter = async () => {
    delete root.dataset.drawn;
    refit();
    const figures = Reveal.getCurrentSlide().querySelectorAll("figure.plot");
    await Promise.all(Array.from(figures, (figure) => draw(figure)));
    refit();
    root.dataset.drawn = "";
  };
  Reveal.on("slidechanged", enter);
  addEventListener("toggle", refit, { capture: true });
  document.fonts.addEventListener("loadingdone", refit);
  await enter();
});
