import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../lib/base/random.ts";
import { viterbi } from "../../lib/crf/inference.ts";
import { pathMask } from "../../lib/crf/masks.ts";
import { loadModel } from "../../lib/tagger/model_file.ts";
import { readWeights } from "../../lib/tagger/tagger.ts";
import { tagWithLattices } from "../../lib/tagger/tagging.ts";
import { type FitOptions } from "../../lib/training/fit_options.ts";
import { complete, fitTagger, isOpen } from "../../lib/training/fit.ts";
import { trainEpoch } from "../../lib/training/loop.ts";
import { startOptimiser } from "../../lib/training/optimiser.ts";
import { RECIPES } from "../../lib/training/recipes.ts";
import { trainOnCorpora } from "../../lib/training/train_on_corpora.ts";
import { testWithPermissions } from "../support.ts";
import { TINY, tinyProblem } from "./support.ts";

const teacher = { dropout: 0.1, wordDropout: 0 };
const recipe = { ...TINY, selfTraining: { epochs: 2, teacher } };

async function fit(options: Partial<FitOptions> = {}) {
  const { corpora, devel } = tinyProblem(60);
  const fitted = await fitTagger({ corpora, devel, method: "partial", recipe, ...options });
  const [teacher, student] = [fitted.teacherHistory, fitted.history]
    .map((history) => history?.map(({ loss }) => loss));
  return { teacher, student, weights: readWeights(fitted.tagger.network) };
}

Deno.test("a completion is the teacher's best path among those that the annotation allows", () => {
  const { tagger, examples } = tinyProblem(30), completed = complete(tagger, examples);
  const tagged = [...tagWithLattices(tagger, examples.map(({ tokens }) => tokens))];
  examples.forEach(({ allowed }, s) =>
    assert.deepEqual(
      completed[s].allowed,
      pathMask(tagger.labels, viterbi(tagged[s].lattice, allowed).path),
    )
  );
  assert.ok(examples.every(isOpen) && !completed.some(isOpen));
});

Deno.test("the student learns from completions first, and then from the annotation", async () => {
  const { tagger, examples, corpora, devel } = tinyProblem(60);
  const taught = await fitTagger({
    ...{ corpora, devel, method: "partial", recipe: { ...TINY, ...teacher, epochs: 2 } },
    seed: seededRandom(1, "teacher").integer(2 ** 32),
  });
  const completed = complete(taught.tagger, examples), optimiser = startOptimiser(tagger.network);
  const losses = [completed, completed, examples, examples]
    .map((lesson, epoch) => trainEpoch(tagger, optimiser, lesson, epoch, { recipe }));
  assert.deepEqual((await fit()).student, losses);
});

Deno.test("there is a teacher only if some label is open", async () => {
  const closed = await fit({ method: "concat" });
  assert.deepEqual(closed, await fit({ method: "concat", recipe: TINY }));
  const open = await fit({ method: "concat", unlabelled: [["Nobody", "marked", "this"]] });
  assert.equal(open.teacher?.length, 2);
  assert.notDeepEqual(open.student, closed.student);
});

Deno.test("stopped after every epoch, self-training repeats none", async () => {
  const checkpoint = { name: "run", store: new Map() };
  let role = "", resumed;
  const epochs: string[] = [];
  while (!resumed) {
    resumed = await fit({
      checkpoint,
      onRole: (own) => role = own,
      onEpoch: ({ epoch }) => assert.fail(`stop ${epochs.push(`${role[0]}${epoch}`)}`),
    }).catch((error) => void assert.match(error.message, /^stop/));
  }
  assert.deepEqual(epochs, ["t1", "t2", "s1", "s2", "s3", "s4"]);
  assert.deepEqual(resumed, await fit());
});

testWithPermissions("a strong model saves, and leaves no checkpoint", async (folder) => {
  const { corpora } = tinyProblem(40),
    out = join(folder, "model.safetensors"),
    roles: string[] = [];
  const { tagger } = await trainOnCorpora({
    ...{ corpora, out, recipe: "strong", epochs: 2, spareWords: 50 },
    onRole: (role) => roles.push(role),
    onWarning() {},
  });
  assert.deepEqual(roles, ["teacher", "student"]);
  assert.deepEqual(readdirSync(folder), ["model.safetensors"]);
  const loaded = await loadModel(out);
  assert.deepEqual(loaded.wordTable, tagger.wordTable);
  assert.deepEqual(loaded.architecture, tagger.architecture);
  assert.ok(loaded.architecture.wordDimensions > RECIPES.fast.architecture.wordDimensions);
});
