import { relative, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { writeAtomically } from "../base/files.ts";
import { derivedFiles, quotingPages } from "../course/derived.ts";
import { REFERENCE_FOLDER } from "../runs/records.ts";
import { defineCommand, runCommand } from "./command.ts";

await runCommand(
  defineCommand("tables", "Rebuild every table and figure from run records.")
    .option(
      "--out <folder>",
      "a folder of runs (default: outputs/reference, and the manual's quotes)",
    )
    .action(async (options: { out?: string }) => {
      const out = resolve(options.out ?? REFERENCE_FOLDER), files = await derivedFiles(out);
      if (files.size === 0) throw new UserError(`Cannot make tables: ${out} has no run records`);
      for (
        const [path, text] of [...files, ...out === REFERENCE_FOLDER ? await quotingPages() : []]
      ) {
        await writeAtomically(path, text);
        console.log(relative(".", path));
      }
    }),
);
