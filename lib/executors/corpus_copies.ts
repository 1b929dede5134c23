/** A user's sentences stay in a folder of runs only while runs need them, since people share results. */
import { join } from "node:path";
import { filesIn } from "../base/files.ts";
import { host } from "../base/host.ts";
import { lockPath, recordPath } from "../jobs/records.ts";
import { submittedJobs } from "./slurm/batches.ts";

/** Whether a run of any command is under way or stopped, or waits in Slurm's queue. */
async function hasUnfinishedRuns(out: string): Promise<boolean> {
  const begun = filesIn(join(out, "checkpoints")).filter((path) =>
    path !== lockPath(out, "tables")
  );
  if (begun.length > 0) return true;
  return (await submittedJobs(out)).some(({ id }) => !host.exists(recordPath(out, id)));
}

/** Removes what `saveUserDataset` wrote. A command that has runs to do writes it again. */
export async function removeCorpusCopies(out: string): Promise<void> {
  const folder = join(out, "corpora");
  const copies = filesIn(folder, /^[0-9a-f]{64}\.json$/);
  if (copies.length === 0 || await hasUnfinishedRuns(out)) return;
  for (const path of copies) host.remove(path);
  if (filesIn(folder).length === 0) host.remove(folder);
}
