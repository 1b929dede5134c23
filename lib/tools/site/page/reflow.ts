/** What is too wide for its column: a table is folded to fit, and the rest scrolls by keyboard too. */

export const SCROLLERS = "pre, .scroll, .output, .rich > *, .katex-display";
const ROLES = { table: "table", tr: "row", "thead th": "columnheader", td: "cell" };
/** What reads wrongly if a line breaks in it: `PER O LOC`, `--subtypes` and `71.87 ± 0.34 (5)`. */
const UNBROKEN = [/^"?[A-Z-]+( [A-Z-]+){1,4}"?$/, /^--[\w-]+$/, /^[\d.]+ ± [\d.]+( \(\d+\))?$/];

/** The width of the page when each table was last fitted. */
const fittedAt = new WeakMap<Element, number>();

export const overflows = (box: Element) => box.scrollWidth > box.clientWidth + 1;

/** Sets a table tighter and, if that is not enough, makes each row a card of labelled cells. */
function fitTable(table: HTMLTableElement): void {
  const box = table.parentElement!;
  delete table.dataset.fit;
  if (!overflows(box)) return;
  table.dataset.fit = "tight";
  // A grid with headings on two sides, as a mask is, means nothing as cards.
  if (!overflows(box) || table.querySelector("tbody th")) return;
  const names = Array.from(table.tHead?.rows[0]?.cells ?? [], (cell) => cell.innerText);
  table.dataset.fit = "cards";
  for (const cell of table.querySelectorAll("td")) {
    cell.dataset.label = names[cell.cellIndex] ?? "";
    cell.classList.toggle("long", cell.textContent!.length > 24);
  }
  // Some browsers stop calling it a table once it is not laid out as one.
  for (const [selector, role] of Object.entries(ROLES)) {
    for (const part of box.querySelectorAll(selector)) part.role = role;
  }
}

export function reflow(main: HTMLElement): void {
  for (const part of main.querySelectorAll("th, td, td > div, :not(pre) > code")) {
    const isWhole = UNBROKEN.some((pattern) => pattern.test(part.textContent!));
    if (isWhole && !part.childElementCount) part.classList.add("unbroken");
  }
  for (const table of main.querySelectorAll("table")) {
    if (fittedAt.get(table) === main.clientWidth || !table.checkVisibility()) continue;
    fittedAt.set(table, main.clientWidth);
    fitTable(table);
  }
  const boxes = [...main.querySelectorAll(SCROLLERS)];
  const scrolling = boxes.map(overflows);
  boxes.forEach((box, i) => {
    if (scrolling[i]) box.setAttribute("tabindex", "0");
    else box.removeAttribute("tabindex");
  });
}

/** Calls `reflow` whenever the page changes its size, as it does when a cell runs or a fold opens. */
export function keepReflowing(main: HTMLElement): void {
  const again = () => matchMedia("print").matches || requestAnimationFrame(() => reflow(main));
  new ResizeObserver(again).observe(main);
  document.fonts.addEventListener("loadingdone", again);
}
