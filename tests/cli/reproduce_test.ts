import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { loadRuns } from "../../lib/experiments/experiment.ts";
import { TABLE2 } from "../../lib/experiments/table2/experiments.ts";
import { unpackSpans } from "../../lib/experiments/table2/record.ts";
import { scoreEntities } from "../../lib/scoring/f1.ts";
import { testWithPermissions } from "../support.ts";
import { flagsOf } from "./support.ts";

/** At the paper's sizes, the ten runs would take a minute to learn what these do. */
const SMALL_QUICK = `
Object.assign(RECIPES.quick, {
  name: "small", // Under its own name it would get twice the epochs on so small a corpus.
  architecture: {
    ...PAPER_ARCHITECTURE,
    characterDimensions: 8,
    characterUnits: 8,
    wordUnits: 16,
    wordLayers: 1,
  },
  rate: 0.02,
  enrichment: undefined,
});
`;

/** A checkout with the first notebook only, a small `quick`, and no corpus in it or beside it. */
function bareCheckout(folder: string): string {
  const checkout = join(folder, "checkout");
  const parts = ["deno.json", "deno.lock", "package.json", ".jupyter", "lib", "data"];
  for (const part of [...parts, "outputs/reference", "notebooks/00-results.ipynb"]) {
    const filter = (path: string) => path !== projectPath("data", "cache");
    cpSync(projectPath(part), join(checkout, part), { recursive: true, filter });
  }
  appendFileSync(join(checkout, "lib", "training", "recipes.ts"), SMALL_QUICK);
  return checkout;
}

/** Runs the command as `deno task` would, and kills it if its progress comes to match `killAt`. */
async function reproduce(checkout: string, args: string[], killAt?: RegExp) {
  const child = spawn(Deno.execPath(), [
    "run",
    ...flagsOf("reproduce"),
    "lib/cli/reproduce.ts",
    ...args,
  ], {
    cwd: checkout,
    env: {
      ...Deno.env.toObject(),
      INIT_CWD: checkout,
      PARTIAL_NER_OFFLINE: "1",
      PARTIAL_NER_MIRROR: "",
    },
  });
  let stdout = "", stderr = "";
  child.stdout.on("data", (data) => stdout += data);
  child.stderr.on("data", (data) => {
    stderr += data;
    if (killAt?.test(stderr)) child.kill("SIGKILL");
  });
  const [code] = await once(child, "close");
  return { code, stdout, stderr };
}

testWithPermissions("deno task reproduce, with no corpus at hand", async (folder, test) => {
  const checkout = bareCheckout(folder), out = join(checkout, "outputs", "local");
  const table = () => Deno.readTextFile(join(out, "table2.csv"));

  await test.step("killed, it resumes from its last epoch, and says that its data is toy", async () => {
    await reproduce(checkout, ["--no-notebooks"], /partial quick seed 1: epoch 2/);
    const { code, stdout, stderr } = await reproduce(checkout, []);
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /partial quick seed 1: epoch [12]/);
    assert.match(stderr, /JNLPBA is not available.*TOY corpus[^]*PARTIAL_NER_MIRROR/);
    assert.match(stdout, /TOY corpus/);
    assert.doesNotMatch(stdout, /Paper's/);
    assert.deepEqual(readdirSync(join(out, "checkpoints")), []);
    const notebook = JSON.parse(await Deno.readTextFile(join(out, "notebooks/00-results.ipynb")));
    const outputs = JSON.stringify(notebook.cells.map((cell: { outputs?: [] }) => cell.outputs));
    assert.match(outputs, /Your runs on the TOY corpus/);
  });

  await test.step("its table follows from its records' predictions", async () => {
    const [header, ...rows] = (await table()).trim().split("\n");
    assert.equal(header, "corpus,types,method,recipe,seed,entity_type,precision,recall,f1");
    assert.equal(rows.length, 5 * 6);
    const f1 = (method: string) =>
      +rows.find((row) => row.startsWith(`toy,5,${method},quick,1,micro,`))!.split(",")[8];
    const toy = toyDataset();
    for (const { settings: { method, types }, testSpans } of await loadRuns(TABLE2, out)) {
      if (method === "teacher") continue;
      const predicted = testSpans.map((packed) => unpackSpans(packed, types));
      const { micro } = scoreEntities(toy.test.map(({ spans }) => spans), predicted, types);
      assert.ok(Math.abs(micro.f1 - f1(method)) < 1e-4, method);
    }
    assert.ok(f1("partial") > 80 && f1("standard-all") > 80 && f1("concat") < 40);
  });

  await test.step("run again, it trains nothing", async () => {
    const before = await table();
    const { code, stderr } = await reproduce(checkout, ["--corpus", "toy", "--no-notebooks"]);
    assert.equal(code, 0);
    assert.doesNotMatch(stderr, /epoch|not available/);
    assert.equal(await table(), before);
  });

  await test.step("a mistake gets one line, and changes nothing", async () => {
    const before = await table();
    const mistakes: [string[], RegExp][] = [
      [["--seed", "2"], /unknown option '--seed'.*--seeds/],
      [["--seeds", "0"], /whole number from 1/],
      [["--recipe", "slow"], /quick, fast, paper/],
      [["--corpus", "jnlpba"], /Cannot get JNLPBA\/train.tsv/],
      [["--corpus", "toy", "--vectors", "absent.txt"], /absent.txt: no such file/],
      [["--corpus", "toy", "--out", "deno.json/x"], /Cannot create .*deno.json/],
    ];
    for (const [args, message] of mistakes) {
      const { code, stdout, stderr } = await reproduce(checkout, args);
      assert.deepEqual([code, stdout], [1, ""]);
      assert.match(stderr, /^error: [^\n]*\n$/);
      assert.match(stderr, message);
    }
    assert.equal(await table(), before);
    assert.ok(!existsSync(join(checkout, "data", "cache")));
  });
});
