/** What keeps the saved lessons short, portable and readable wherever they are shown. */
import assert from "node:assert/strict";
import { basename } from "node:path";
import { codeCells, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { type FigureSpec, PLOTLY_TYPE } from "../../lib/lessons/figures/figure.ts";
import { hasAxes } from "../../lib/lessons/figures/hover.ts";
import { testWithPermissions } from "../support.ts";
import { lessonPaths } from "../../lib/tools/notebooks/course.ts";

const MOST_LINES = { setup: 12, median: 8 };

async function readLessons() {
  const lessons = await Promise.all(
    lessonPaths().map(async (path) => (
      { name: basename(path, ".ipynb"), cells: codeCells(await readNotebook(path)) }
    )),
  );
  assert.ok(lessons.length > 0, "There are no lessons");
  return lessons;
}

/** Every saved output that has a media type, with where it stands. */
async function outputsOfType<Value = string>(type: string): Promise<[string, Value][]> {
  const found = (await readLessons()).flatMap(({ name, cells }) =>
    cells.flatMap(({ cell, place }) =>
      cell.outputs.flatMap((output): [string, Value][] => {
        const data = output.output_type === "stream"
          ? { "text/plain": output.text }
          : Reflect.get(output, "data");
        return data?.[type] ? [[`${name}, cell ${place}`, data[type]]] : [];
      })
    )
  );
  assert.ok(found.length > 0, `No lesson shows ${type}`);
  return found;
}

testWithPermissions("a lesson's cells are short", async () => {
  for (const { name, cells } of await readLessons()) {
    const lines = cells.map(({ cell }) => cell.source.trimEnd().split("\n").length);
    const median = lines.toSorted((a, b) => a - b)[Math.floor(lines.length / 2)];
    assert.ok(lines[0] <= MOST_LINES.setup, `${name} opens with ${lines[0]} lines`);
    assert.ok(median <= MOST_LINES.median, `${name} has a median cell of ${median} lines`);
  }
});

testWithPermissions("lessons use only the course's entry point and their exercises", async () => {
  for (const { name, cells } of await readLessons()) {
    const allowed = ["partial-ner/course", `./exercises/${name}.ts`];
    for (const [i, { cell: { source }, place }] of cells.entries()) {
      const where = `${name}, cell ${place}`;
      for (const [, module] of source.matchAll(/(?:\bfrom |^import |\bimport\()"(.*?)"[;)]/gm)) {
        assert.ok(i === 0 && allowed.includes(module), `${where} imports ${module}`);
      }
      assert.doesNotMatch(source, /\bDeno\.|"node:/, `${where} needs Deno`);
      assert.doesNotMatch(source, /\bclaim\(/, `${where} has a claim: move it to tests/claims`);
    }
  }
});

testWithPermissions("no figure offers to upload itself, or has raw hover text", async () => {
  type Saved = FigureSpec & { config: { showSendToCloud?: boolean } };
  for (const [where, { config, data }] of await outputsOfType<Saved>(PLOTLY_TYPE)) {
    assert.equal(config.showSendToCloud, false, `${where} has a "Share chart" button`);
    const raw = data.filter(hasAxes).filter((trace) =>
      Reflect.get(trace, "hoverinfo") !== "skip" &&
      !Reflect.get(trace, "hovertemplate")?.includes("<extra>")
    );
    assert.equal(raw.length, 0, `${where} has raw hover text`);
  }
});

testWithPermissions("no output shows a value that went missing", async () => {
  for (const type of ["text/plain", "text/html", "image/svg+xml", PLOTLY_TYPE]) {
    for (const [where, value] of await outputsOfType<unknown>(type)) {
      const text = JSON.stringify(value).replace(/;base64,[\w+/=]+/g, "");
      assert.equal(text.match(/NaN|\bundefined\b|\[object /)?.[0], undefined, where);
    }
  }
});

testWithPermissions("tables head their columns with words, not with names from code", async () => {
  const { JSDOM } = await import("jsdom");
  for (const [where, html] of await outputsOfType("text/html")) {
    for (const { textContent } of JSDOM.fragment(html).querySelectorAll("thead th")) {
      assert.doesNotMatch(textContent, /_(mean|std|count|min|max|sum)$|^[a-z]+[A-Z][a-z]/, where);
    }
  }
});

testWithPermissions("every figure states a summary or its tables", async () => {
  for (const [where, { layout }] of await outputsOfType<FigureSpec>(PLOTLY_TYPE)) {
    assert.ok(layout.meta?.summary || layout.meta?.tables, where);
  }
});

testWithPermissions("outputs read without their styles, as on GitHub", async () => {
  for (const [where, html] of await outputsOfType("text/html")) {
    const layout = html.match(/display:\s*(inline-)?(grid|flex)|position:|float:|<style|<script/);
    assert.equal(layout?.[0], undefined, `${where} is laid out by styles`);
    assert.ok(!/<(div|span) style="[^"]*"><\/\1>/.test(html), `${where} draws with styles alone`);
    // An entity's type is in small print. Without its colour, only brackets show where it starts.
    const [entities, bracketed] = [/<\/small><\/span>/g, /<\/small><\/span><b[^>]*>\]/g]
      .map((pattern) => html.match(pattern)?.length);
    assert.equal(bracketed, entities, `${where} marks entities by colour alone`);
  }
});
