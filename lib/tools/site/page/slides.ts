/** `assets/slides.js`: starts reveal.js, and sizes each screen's content to fill it. */
import Reveal from "reveal.js";
import { offerPresenter } from "./presenter.ts";
import { overflows, SCROLLERS } from "./reflow.ts";

/** From site.js. */
declare function draw(figure: Element): Promise<void>;

const [WIDTH, HEIGHT] = [1280, 720];
const [SMALLEST, LARGEST, STEP] = [0.75, 1.8, 0.05];

/** The keys that a slider keeps once Tab has reached it. */
const SLIDER_KEYS = /^(Arrow\w+|Home|End|Tab|Shift)$/;

/** Takes the largest scale at which nothing overflows. Below the smallest, the screen scrolls. */
function fit(screen: HTMLElement): void {
  for (let scale = LARGEST; scale > SMALLEST - STEP / 2; scale -= STEP) {
    // A transform, unlike `zoom`, is something that Plotly allows for when it follows the pointer.
    Object.assign(screen.style, { width: `${WIDTH / scale}px`, transform: `scale(${scale})` });
    const parts = [screen, ...screen.querySelectorAll(SCROLLERS)];
    if (screen.offsetHeight * scale <= HEIGHT && !parts.some(overflows)) return;
  }
}

/** reveal.js ignores every key while an input has the focus, and a clicker must turn the page. */
function keepKeysForTurning(): void {
  const leaveSlider = () => document.querySelector<HTMLElement>("input:focus")?.blur();
  addEventListener("keydown", ({ key }) => SLIDER_KEYS.test(key) || leaveSlider(), true);
  // Some clickers send arrows. A click on the slider's label gives it the focus after `pointerup`.
  for (const event of ["pointerup", "pointercancel", "click"]) addEventListener(event, leaveSlider);
  // Dragging a slider on a touch screen must not turn the page.
  for (const plot of document.querySelectorAll("figure.plot")) {
    plot.setAttribute("data-prevent-swipe", "");
  }
}

addEventListener("DOMContentLoaded", async () => {
  const deck = new Reveal({
    width: WIDTH,
    height: HEIGHT,
    center: false,
    hash: true,
    navigationMode: "linear",
    slideNumber: "c/t",
    transition: "none",
    // No slide becomes a scrolling page on a phone, and no other window may steer the deck.
    scrollActivationWidth: 0,
    postMessage: false,
  });
  keepKeysForTurning();
  await deck.initialize();
  offerPresenter(deck);

  const { dataset } = document.documentElement;
  const refit = () => fit(deck.getCurrentSlide().querySelector(".screen")!);
  const enter = async () => {
    delete dataset.drawn;
    refit();
    const figures = deck.getCurrentSlide().querySelectorAll("figure.plot");
    await Promise.all(Array.from(figures, (figure) => draw(figure)));
    refit();
    dataset.drawn = "";
  };
  deck.on("slidechanged", enter);
  addEventListener("toggle", refit, true);
  document.fonts.addEventListener("loadingdone", refit);
  await enter();
});
