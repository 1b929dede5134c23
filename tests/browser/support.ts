import assert from "node:assert/strict";
import { basename } from "node:path";
import type { Locator, Page } from "playwright-core";
import { codeCells, type Notebook, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { PLOTLY_TYPE } from "../../lib/lessons/figures/figure.ts";
import { eventually } from "../tools/support.ts";
import { findProgram } from "../needs.ts";
import { lessonPaths } from "../../lib/tools/notebooks/course.ts";

/**
 * A page that can reach no host but this machine. `problems` lists its errors, and its requests for
 * anything that is not under `origin`.
 */
export async function openBrowser(
  stack: AsyncDisposableStack,
  origin: string,
): Promise<{ page: Page; problems: string[] }> {
  const { chromium } = await import("playwright-core");
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  const browser = await chromium.launch({
    executablePath: findProgram("chromium"),
    args: [
      "--no-first-run",
      ...quiet.map((feature) => `--disable-${feature}`),
      // Blocking with `page.route` would turn off the cache, and each page would compile anew.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--no-proxy-server",
    ],
  });
  stack.defer(() => browser.close());
  const problems: string[] = [];
  const page = await browser.newPage({ viewport: { width: 1400, height: 1200 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(origin) && !/^(blob|data):/.test(url)) problems.push(`Asked for ${url}`);
  });
  return { page, problems };
}

/** Debian's own Firefox, by WebDriver BiDi. It can look up no host. */
export async function openFirefox(
  stack: AsyncDisposableStack,
  preferences: Record<string, boolean> = {},
): Promise<Page> {
  // Playwright stays at 1.59, since 1.66 opens no page without a command that Firefox 153 lacks.
  const { firefox } = await import("playwright-core");
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("firefox-esr"),
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0, ...preferences },
  });
  stack.defer(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  return page;
}

/** The place among all cells, from 1, of the first that shows a figure with a slider. */
function sliderPlace(notebook: Notebook): number | undefined {
  return codeCells(notebook).find(({ cell }) =>
    cell.outputs.some((output) =>
      "data" in output &&
      (output.data[PLOTLY_TYPE] as { layout?: { sliders?: unknown[] } })?.layout?.sliders?.length
    )
  )?.place;
}

/** The first lesson with a slider. */
export async function lessonWithSlider(
  root?: string,
): Promise<{ path: string; name: string; place: number }> {
  for (const path of lessonPaths(root)) {
    const place = sliderPlace(await readNotebook(path));
    if (place) return { path, name: basename(path, ".ipynb"), place };
  }
  assert.fail("No lesson has a slider");
}

/** Drags the first slider inside `area` to each end, and expects two different pictures. */
export async function assertSliderWorks(page: Page, area: Locator): Promise<void> {
  const rails = ".slider-rail-touch-rect, .steps input"; // Plotly's own, and the site's.
  const plot = area.locator(".js-plotly-plot, figure.plot", { has: page.locator(rails) }).first();
  const rail = plot.locator(rails).first();
  const picture = () =>
    plot.evaluate((element) => {
      const copy = element.cloneNode(true) as typeof element;
      for (
        const part of copy.querySelectorAll(".slider-container, .steps, .hoverlayer, .modebar")
      ) {
        part.remove();
      }
      return copy.innerHTML;
    });
  const pictureAt = async (fraction: number) => {
    await rail.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await rail.boundingBox())!;
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 1 + (width - 2) * fraction, y + height / 2, { steps: 3 });
    await page.mouse.up();
    return await eventually("the figure to settle", async () => {
      const before = await picture();
      await page.waitForTimeout(1000);
      return before === await picture() ? before : undefined;
    });
  };
  assert.ok(await pictureAt(0) !== await pictureAt(1), "The slider did not change the figure");
}
