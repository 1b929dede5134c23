/** The benchmark's epoch in a cell of the project's kernel. */
import { UserError } from "../base/errors.ts";
import { projectPath } from "../base/files.ts";
import type { EpochSpeed } from "../bench/epoch.ts";
import type { DatasetName } from "../corpus/datasets.ts";
import { startKernel } from "./kernel.ts";
import { executeRequest } from "./messages.ts";

export async function timeInCell(corpus: DatasetName): Promise<EpochSpeed> {
  await using kernel = await startKernel({ cwd: projectPath("notebooks") });
  const cell = `import { timeEpoch } from "../lib/bench/epoch.ts";
    console.log(JSON.stringify(await timeEpoch("${corpus}")));`;
  let printed = "";
  const { content: reply } = await kernel.execute(
    executeRequest(cell),
    ({ content }) => void (printed += content.text ?? ""),
  );
  if (reply.status !== "ok") throw new UserError(`The cell failed: ${reply.evalue}`);
  return JSON.parse(printed);
}
