/** `assets/site.js`, which every page runs before it is painted, from the disk or from a host. */
import { assetUrl, loadScript } from "./assets.ts";
import { draw } from "./figures.ts";
import { keepReflowing, reflow } from "./reflow.ts";

const root = document.documentElement;
const byId = (id: string) => document.getElementById(id)!;

Object.assign(globalThis, { root, draw }); // For slides.js and the modules of a served site.

root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
try {
  root.dataset.theme = localStorage.getItem("theme") ?? root.dataset.theme;
} catch { /* Storage is refused. */ }

function switchTheme(): void {
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch { /* The choice lasts for this page. */ }
}

/** On a narrow screen the contents drop down from the bar. */
function offerMenu(): void {
  const menu = byId("menu"), nav = menu.closest("nav")!;
  const isOpen = () => menu.ariaExpanded === "true", close = () => menu.ariaExpanded = "false";
  menu.onclick = () => menu.ariaExpanded = String(!isOpen());
  byId("pages").onclick = ({ target }) => void ((target as Element).closest("a") && close());
  for (const event of ["focusin", "pointerdown"]) {
    addEventListener(event, ({ target }) => nav.contains(target as Node) || close());
  }
  nav.onkeydown = ({ key }) => {
    if (key !== "Escape" || !isOpen()) return;
    close();
    menu.focus();
  };
}

function offerSearch(): void {
  const dialog = byId("search") as HTMLDialogElement;
  const open = () => {
    dialog.showModal();
    loadScript("search.js").catch(() => {
      byId("found").textContent = "The index did not load. Check the connection, and try again.";
    });
  };
  byId("find").onclick = open;
  byId("dismiss").onclick = () => dialog.close();
  addEventListener("keydown", (event) => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    open();
  });
}

/** Paper cannot be unfolded, so hints and answers are printed open. */
function unfoldForPrint(): void {
  const folds = document.querySelectorAll<HTMLDetailsElement>(".prose details:not([open])");
  for (const fold of folds) fold.open = true;
  addEventListener("afterprint", () => folds.forEach((fold) => fold.open = false), { once: true });
}

addEventListener("DOMContentLoaded", async () => {
  const main = document.querySelector("main");
  if (!main) return; // Slides draw their figures as they come up.
  byId("theme").onclick = switchTheme;
  offerMenu();
  offerSearch();
  keepReflowing(main);
  addEventListener("beforeprint", unfoldForPrint);
  // A page from the disk can start no worker.
  if (location.protocol !== "file:") {
    import(assetUrl("live/page.js"));
    if (document.getElementById("demo")) import(assetUrl("live/front.js"));
  }
  for (const figure of main.querySelectorAll<HTMLElement>("figure.plot")) {
    await draw(figure).catch(reportError);
  }
  reflow(main);
  root.dataset.drawn = "";
});
