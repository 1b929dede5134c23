import assert from "node:assert/strict";
import { DiskFull } from "../../lib/base/files.ts";
import { defineJob, type Job } from "../../lib/jobs/job.ts";
import { type JobOutcome } from "../../lib/executors/worker.ts";
import { runLocally } from "../../lib/executors/local.ts";

const job = (title: string, needs: Job[] = [], settings: unknown = {}, resultsVersion = 1) =>
  defineJob({
    kind: "k",
    resultsVersion,
    settings,
    title,
    needs: needs.map((j) => j.id),
    seconds: 1,
  });

Deno.test("a job's id follows its settings and results version, whatever the order of keys", () => {
  const id = (settings: unknown, version = 1) => job("A b", [], settings, version).id;
  assert.match(id({}), /^a-b-[0-9a-f]{12}$/);
  assert.equal(id({ x: 1, y: { z: 2 } }), id({ y: { z: 2 }, x: 1 }));
  assert.notEqual(id({ x: 1, y: { z: 2 } }), id({ x: 1, y: { z: 3 } }));
  assert.notEqual(id({}), id({}, 2));
});

/** Runs jobs that do nothing, and fail if their title says so. */
async function simulate(jobs: Job[], parallel: number) {
  const log: string[] = [];
  let running = 0, most = 0;
  const outcomes = await runLocally(jobs, { out: "" }, {
    parallel,
    observer: { started() {}, event() {}, ended() {} },
    async run({ title }): Promise<JobOutcome> {
      log.push(`+${title}`);
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve));
      running--;
      log.push(`-${title}`);
      return title === "bad" ? { state: "failed", cause: "" } : { state: "done" };
    },
  });
  return { log, most, states: jobs.map(({ id }) => outcomes.get(id)?.state) };
}

Deno.test("jobs fill the cores and no more, and each waits for those it needs", async () => {
  const [a, b, c] = ["a", "b", "c"].map((title) => job(title));
  const { log, most, states } = await simulate([a, b, c, job("d", [a, c]), job("e")], 2);
  assert.equal(most, 2);
  assert.ok(log.indexOf("+d") > log.indexOf("-c"));
  assert.ok(log.indexOf("+e") < log.indexOf("+d"), "a waiting job holds up no other");
  assert.deepEqual(states, Array(5).fill("done"));
});

Deno.test("a failure stops its dependants only, and a finished need stops nothing", async () => {
  const bad = job("bad"), child = job("child", [bad]), earlier = job("earlier");
  for (const parallel of [1, 3]) {
    const jobs = [bad, child, job("grandchild", [child]), job("other", [earlier])];
    assert.deepEqual((await simulate(jobs, parallel)).states, [
      "failed",
      "skipped",
      "skipped",
      "done",
    ]);
  }
});

Deno.test("a full disk ends the jobs that are running, and starts no more", async () => {
  const log: string[] = [], full = new DiskFull("no room");
  const running = runLocally([job("long"), job("full"), job("later")], { out: "" }, {
    parallel: 2,
    observer: { started: ({ title }) => log.push(title), event() {}, ended: () => log.push("end") },
    run: ({ title }, _places, _observer, signal) =>
      new Promise((_, reject) => title === "full" ? reject(full) : signal.onabort = reject),
  });
  await assert.rejects(running, full);
  assert.deepEqual(log, ["long", "full"]);
});
