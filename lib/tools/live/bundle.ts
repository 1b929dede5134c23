/** The project's modules as JavaScript for a browser's page or worker. */
import { readFileSync } from "node:fs";
import { findPackageJSON, isBuiltin } from "node:module";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type * as esbuild from "esbuild";
import { UserError } from "../../base/errors.ts";
import { projectPath, writeAtomically } from "../../base/files.ts";
import { NOTICES_FILE, noticesOf } from "../notices.ts";

export const livePath = (...parts: string[]): string =>
  projectPath("lib", "tools", "live", ...parts);

/** Syntax that these lack, such as `using`, is rewritten. */
const TARGETS = ["chrome123", "firefox131", "safari17.5"];

/** What a browser gets in place of a module: its own host, and lighter builds of some packages. */
const REPLACED: Readonly<Record<string, string>> = {
  [projectPath("lib", "base", "host.ts")]: livePath("worker", "host.ts"),
  "highlight.js": "highlight.js/lib/core",
  "@tensorflow/tfjs-backend-webgl": livePath("stand_ins", "webgl.ts"),
  katex: "katex/dist/katex.mjs",
  mathjs: "mathjs/number",
};

/** Node's modules, and megabytes that no lesson calls: pictures, terminals, danfojs's plots and Excel. */
const ABSENT = /^(node:.*|jsdom|fast-png|cli-progress|node-fetch|plotly\.js-dist-min|xlsx)$/;

/** For some absent modules, a stand-in that has the parts which the library uses. */
const STAND_INS: Readonly<Record<string, string>> = {
  "node:buffer": livePath("stand_ins", "buffer.ts"),
  "node:crypto": livePath("stand_ins", "crypto.ts"),
  "node:path": "pathe",
  "node:path/posix": "pathe",
  "node:util": "node-inspect-extracted",
};

/** The source of an absent module. It exports any name, which throws if the stand-in lacks it. */
function absentModule(name: string): string {
  const standIn = STAND_INS[name] ? `require(${JSON.stringify(STAND_INS[name])})` : "{}";
  return `module.exports = Object.create(new Proxy({}, {
  get: (_, key) => key === "__esModule" || key === "then" ? undefined : function () {
    throw new Error(String(key) + " of ${name} does not work in a browser: use JupyterLab for this");
  },
}));
Object.assign(module.exports, ${standIn});`;
}

/** esbuild looks in `node_modules`, and Deno has none: it is asked for each package's folder. */
function resolver(generated: ReadonlyMap<string, string>, packages: Set<string>): esbuild.Plugin {
  const INNER = Symbol();
  const setup = (build: esbuild.PluginBuild) => {
    async function inPackage(specifier: string, from: string, kind: esbuild.ImportKind) {
      const [, name, rest] = specifier.match(/^((?:@[^/]+\/)?[^/]+)(.*)/)!;
      const manifest = findPackageJSON(name, pathToFileURL(from))!;
      const resolveDir = dirname(manifest);
      packages.add(resolveDir);
      // A package with `exports` can import itself by name.
      const path = JSON.parse(readFileSync(manifest, "utf8")).exports
        ? specifier
        : `.${rest || "/"}`;
      return await build.resolve(path, { resolveDir, kind, pluginData: INNER });
    }

    build.onResolve({ filter: /^[^.]|\/host\.ts$/ }, ({ path, importer, kind, pluginData }) => {
      if (pluginData === INNER || kind === "entry-point") return;
      if (/^partial-ner(\/|$)/.test(path)) {
        return { path: fileURLToPath(import.meta.resolve(path)) };
      }
      const named = path.startsWith(".") ? join(dirname(importer), path) : path;
      const target = REPLACED[named] ?? named;
      const isPackage = /\.[cm]?js$/.test(importer);
      if (isAbsolute(target)) return { path: target };
      // Packages ask for Node's modules by their bare names, behind a test for Node.
      if (ABSENT.test(target) || (isPackage && isBuiltin(target))) {
        return { path: target, namespace: "absent" };
      }
      return inPackage(target, isPackage ? importer : projectPath("deno.json"), kind);
    });
    build.onLoad(
      { filter: /./, namespace: "absent" },
      ({ path }) => ({ contents: absentModule(path) }),
    );
    // zod's messages in every other language weigh as much as the rest of it.
    build.onLoad(
      { filter: /zod.*locales.index\.js$/ },
      () => ({ contents: 'export { default as en } from "./en.js";' }),
    );
    build.onLoad(
      { filter: /\.ts$/ },
      ({ path }) => generated.has(path) ? { contents: generated.get(path) } : undefined,
    );
  };
  return { name: "partial-ner", setup };
}

/**
 * Writes `NAME.js` into `folder` for each entry, with the chunks that they share or load on demand
 * and their packages' licences. `generated` gives the JavaScript of some modules, by path. Returns
 * the paths of all the modules that went in. An `iife` is a plain script, which loads from the disk.
 */
export async function bundleForBrowser(
  entries: Record<string, string>,
  folder: string,
  generated: ReadonlyMap<string, string> = new Map(),
  format: "esm" | "iife" = "esm",
): Promise<string[]> {
  const packages = new Set<string>();
  const { build, stop } = await import("esbuild"); // It reads the environment on loading.
  try {
    const { metafile } = await build({
      entryPoints: entries,
      absWorkingDir: projectPath(),
      outdir: resolve(folder),
      bundle: true,
      splitting: format === "esm",
      format,
      target: TARGETS,
      // Names are kept, since errors and printed values show them.
      minifyWhitespace: true,
      minifySyntax: true,
      legalComments: "none",
      mainFields: ["module", "main"],
      metafile: true,
      logLevel: "silent",
      plugins: [resolver(generated, packages)],
    });
    await writeAtomically(join(folder, NOTICES_FILE), noticesOf(packages));
    return Object.keys(metafile.inputs).map((path) => resolve(projectPath(), path));
  } catch (error) {
    const [first] = (error as esbuild.BuildFailure).errors ?? [];
    if (!first) throw error;
    throw new UserError(
      `Cannot bundle ${first.location?.file}, line ${first.location?.line}: ${first.text}`,
    );
  } finally {
    await stop();
  }
}
