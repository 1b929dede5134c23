/** What the tasks may not do, and the uses that need a permission which no other test does. */
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { projectPath } from "../../lib/base/files.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../lib/formats/write.ts";
import { testWithPermissions } from "../support.ts";
import {
  assertRefused,
  finish,
  flagsOf,
  printed,
  start,
  startTask,
  task,
  writeFiles,
} from "./support.ts";

// kernels_test.ts asks `kernels`, which first downloads its compiler.
const TASKS = Object.keys(config.tasks).filter((name) => !/^(test|test-slow|kernels)$/.test(name));
const GOLD = "Tat\tB-protein\nbinds\tO\n\n";
const linuxOnly = { ignore: Deno.build.os !== "linux" };

const deno = (folder: string, args: string[], env = {}) =>
  printed(finish(start(folder, Deno.execPath(), args, env)));

/** Prints which of four things it could do. */
const PROBE = `
const attempts = {
  net: async () => (await fetch(Deno.args[0])).text(),
  run: () => new Deno.Command(Deno.execPath(), { args: ["--version"] }).output(),
  write: () => Deno.writeTextFile("written", ""),
  env: () => Deno.env.get("SECRET"),
};
const done = [];
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    const result = await attempt();
    if (name !== "env" || result) done.push(name);
  } catch (error) {
    if (error.name !== "NotCapable") throw error;
  }
}
console.log(done.join(" "));`;

testWithPermissions("commands on users' files cannot reach a server", async (folder) => {
  let requests = 0;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++requests}`),
  );
  await writeFiles(folder, { "probe.js": PROBE });
  const abilities = async (name: Parameters<typeof flagsOf>[0]) => {
    const args = ["run", ...flagsOf(name), "probe.js", `http://127.0.0.1:${server.addr.port}`];
    return (await deno(folder, args, { SECRET: "1", NO_PROXY: "127.0.0.1" })).trim();
  };
  assert.equal(await abilities("tag"), "run write"); // The next test sees it give up the first.
  assert.equal(await abilities("convert"), "write");
  assert.equal(await abilities("evaluate"), "write");
  assert.equal(await abilities("inspect"), "run write");
  assert.equal(await abilities("train"), "run write env");
  assert.equal(requests, 0);
  // The server can be reached, with leave.
  assert.deepEqual([await abilities("vectors"), requests], ["net write", 1]);
});

const REPORT = `addEventListener("unload", () => console.log(["net", "run", "write"]
  .filter((name) => Deno.permissions.querySync({ name }).state === "granted").join(" ")));`;

testWithPermissions("tag gives up programs before it opens its input", async (folder) => {
  await writeFiles(folder, { "report.js": REPORT });
  const preload = `--preload=${pathToFileURL(join(folder, "report.js"))}`;
  const args = ["run", ...flagsOf("tag"), preload, projectPath("lib", "cli", "tag.ts"), "absent"];
  const { stdout, stderr } = await finish(start(folder, Deno.execPath(), args));
  assert.match(stderr, /absent: no such file/);
  assert.equal(stdout, "write\n");
});

testWithPermissions("inspect gives up writing too, unless it needs an encoder", async (folder) => {
  await writeFiles(folder, { "report.js": REPORT });
  const preload = `--preload=${pathToFileURL(join(folder, "report.js"))}`;
  const args = ["run", ...flagsOf("inspect"), preload, projectPath("lib", "cli", "inspect.ts")];
  for (const flags of [[], ["--model", "jnlpba"]]) {
    const { stdout, stderr } = await finish(
      start(folder, Deno.execPath(), [...args, "absent", ...flags]),
    );
    assert.match(stderr, /absent: no such file/);
    assert.equal(stdout, "\n");
  }
});

testWithPermissions("the manual's installed command gives up what it can", async (folder) => {
  const manual = readFileSync(projectPath("docs", "api.md"), "utf8");
  const flags = manual.match(/^deno install -g (.*) -n partial-ner/m)![1].split(" ");
  await writeFiles(folder, { "report.js": REPORT });
  const preload = `--preload=${pathToFileURL(join(folder, "report.js"))}`;
  const kept = { convert: "write", train: "run write" };
  for (const [name, left] of Object.entries(kept)) {
    const args = ["run", ...flags, preload, projectPath("lib", "cli", "main.ts"), name, "--help"];
    assert.equal((await deno(folder, args)).split("\n").at(-2), left, name);
  }
});

testWithPermissions("every task's help opens with an example of its flags", async (folder) => {
  for (const name of TASKS) {
    const help = await printed(task(folder, `${name} --help`));
    assert.match(help, new RegExp(`^Example: deno task ${name}\\b.*\n\nUsage: `));
    const [example, ...rest] = help.split("\n");
    for (const flag of example.match(/--[\w-]+/g) ?? []) {
      assert.ok(rest.some((line) => line.includes(flag)), `${name} has no ${flag}`);
    }
  }
});

testWithPermissions("help needs no more permission in a Windows terminal", async (folder) => {
  // There, Deno finds the depth of colour from the system's release.
  const terminal = `import { release } from "node:os";
    for (const stream of [process.stdout, process.stderr]) {
      Object.defineProperties(stream, { isTTY: { value: true }, hasColors: { value: release } });
    }`;
  await writeFiles(folder, { "terminal.js": terminal });
  const preload = `--preload=${pathToFileURL(join(folder, "terminal.js"))}`;
  const args = ["run", ...flagsOf("inspect"), preload, projectPath("lib", "cli", "inspect.ts")];
  assert.match(await deno(folder, [...args, "--help"], { NO_COLOR: "" }), /^Usage: /m);
});

testWithPermissions("tables writes anywhere", async (folder) => {
  const records = projectPath("outputs", "reference", "records");
  for (const name of readdirSync(records).filter((name) => /5-split.*quick/.test(name))) {
    cpSync(join(records, name), join(folder, "records", name));
  }
  assert.match(await printed(task(folder, "tables --out .")), /^table2\.svg$/m);
});

testWithPermissions("bench may start its processes, and save", async (folder) => {
  const command = "bench --corpus toy --chromium= --out bench.json";
  await printed(finish(startTask(folder, command, { PARTIAL_NER_PLAIN_V8: "1" })));
  const { machine, rounds } = JSON.parse(readFileSync(join(folder, "bench.json"), "utf8"));
  assert.ok(machine.cpu && rounds[0].commands[1].trained > 0 && rounds[0].plain.tagged > 0);
});

testWithPermissions("in a terminal, train draws its bar to the end", async (folder) => {
  const corpus = sentencesAsConll(toyDataset({ train: 60, devel: 0, test: 0 }).train);
  await writeFiles(folder, { "a.tsv": corpus });
  cpSync(projectPath("tests", "fixtures", "model-v1.safetensors"), join(folder, "model"));
  const line =
    '"$DENO" task --config "$CONFIG" train --corpus a.tsv --epochs 1 --vectors none --out model';
  const env = { DENO: Deno.execPath(), CONFIG: projectPath("deno.json"), NO_COLOR: "" };
  const terminal = start(folder, "script", ["-qec", line, "/dev/null"], {
    ...env,
    SHELL: "/bin/sh",
  });
  const { code, stdout } = await terminal.output();
  await terminal.stdin.close();
  const screen = new TextDecoder().decode(stdout);
  assert.equal(code, 0, screen);
  assert.match(screen, /% of epoch 1[^]*Wrote model/);
}, linuxOnly);

testWithPermissions("the standard streams may be named as files", async (folder) => {
  const command = "convert /dev/stdin --to iob2 --out /dev/stdout";
  assert.equal(await printed(task(folder, command, GOLD)), GOLD);
  // Deno guards most other paths under /dev.
  await assertRefused(task(folder, "train --corpus /dev/shm/a.tsv --out model"), /--allow-all/);
}, linuxOnly);

testWithPermissions(
  "with -A, the dispatcher's commands open the paths that Deno guards",
  async () => {
    const folder = Deno.makeTempDirSync({ dir: "/dev/shm" });
    using stack = new DisposableStack();
    stack.defer(() => Deno.removeSync(folder, { recursive: true }));
    await writeFiles(folder, { "a.tsv": GOLD });
    const gold = join(folder, "a.tsv");
    for (const command of [["tag", gold], ["evaluate", gold, gold], ["inspect", gold]]) {
      assert.ok(await deno(projectPath(), ["run", "-A", "lib/cli/main.ts", ...command]));
    }
  },
  linuxOnly,
);
