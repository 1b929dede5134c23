/** `deno task site`: the saved course as HTML, for those who only read. */
import { resolve } from "node:path";
import { projectPath } from "../base/files.ts";
import { buildSite } from "../course/site/build.ts";
import { defineCommand, runCommand } from "./command.ts";

await runCommand(
  defineCommand(
    "site",
    "Export the saved notebooks, the slides and the manual as HTML that works offline.",
  )
    .option("--out <DIR>", "where to write it (default: outputs/site)")
    .action(async ({ out = projectPath("outputs", "site") }: { out?: string }) => {
      for (const fault of await buildSite(out)) console.error(`warning: ${fault}`);
      console.log(resolve(out, "index.html"));
    }),
);
