/**
 * `deno task test` and `deno task test-slow`, which between them run every test once. A path on the
 * command line takes the place of either's selection, and other arguments go to `deno test`.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";

/**
 * These need a browser, a cluster, a notebook's kernel, many whole runs or a large download.
 * The longest come first, so that no core idles at the end. The course comes before the browsers,
 * which compare with its runs.
 */
const SLOW = [
  "tests/tools/course_test.ts",
  "tests/browser/live_test.ts",
  "tests/tools/package/install_test.ts",
  "tests/browser/lessons_test.ts",
  "tests/browser/site_test.ts",
  "tests/features/hub_test.ts",
  "tests/executors/resume_test.ts",
  "tests/browser/jupyter_test.ts",
  "tests/browser",
  "tests/executors/slurm_test.ts",
  "tests/cli/reproduce_test.ts",
  "tests/tools/kernel_test.ts",
  "tests/tools/notebooks_test.ts",
  "tests/tools/execute_test.ts",
  "tests/tools/relay_test.ts",
  "tests/tools/save_test.ts",
  "tests/features/tiny_encoder_test.ts",
  "tests/cli/kernels_test.ts",
];

/** The quick suite's longest files. */
const LONG = [
  "tests/tools/guides_test.ts",
  "tests/tools/grade_test.ts",
  "tests/exercises/checkers_test.ts",
];

const [suite, ...args] = Deno.args;
const paths = args.filter((arg, i) => args[i - 1] !== "--filter" && existsSync(arg));
const suiteSelection = suite === "slow" ? SLOW : [`--ignore=${SLOW}`, ...LONG, "tests"];
// Deno starts files in the order in which they are first named.
const slowestNamed = [...SLOW, ...LONG].filter((slow) =>
  paths.some((path) => `${slow}/`.startsWith(`${path}/`))
);

const config = ["--frozen", "--config=lib/tools/extras/deno.json"];
// Or the first command to import a package would report its download, where a test expects silence.
await new Deno.Command(Deno.execPath(), { args: ["install", "--quiet", ...config] }).spawn().status;

// Files run as threads of one process, so no test may change its folder or its environment.
// Types are left to `deno check` and a bare `deno test`.
const flags = ["-A", "--parallel", "--no-check", ...config];
const scratch = Deno.makeTempDirSync({ prefix: "partial-ner " });
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["test", ...flags, ...paths.length > 0 ? slowestNamed : suiteSelection, ...args],
  // See built_site.ts and executed_lessons.ts.
  env: {
    PARTIAL_NER_SITE: Deno.env.get("PARTIAL_NER_SITE") ?? join(scratch, "site"),
    PARTIAL_NER_EXECUTED: join(scratch, "executed"),
  },
}).spawn().status;
Deno.removeSync(scratch, { recursive: true });
Deno.exit(code);
