/** The corpus that a lesson counts: the paper's if it is at hand, and otherwise a stand-in. */
import { type Dataset, findDataset } from "../corpus/datasets.ts";
import { toyDataset } from "../corpus/toy.ts";
import { note } from "../display/notes.ts";
import type { Displayable } from "../display/output.ts";

/** A data set that can say what it is. */
export interface LessonCorpus extends Dataset {
  /** "JNLPBA" or "Toy corpus", for the titles of figures. */
  readonly title: string;
  /** End a cell with it, to tell the reader which of the two they have. */
  readonly notice: Displayable;
}

/** JNLPBA if it is on this machine, and otherwise the toy corpus. It downloads nothing. */
export async function jnlpbaOrToy(): Promise<LessonCorpus> {
  const jnlpba = await findDataset("jnlpba");
  if (jnlpba) {
    const notice = note("This run reads JNLPBA, the paper's corpus.", { title: "Real data" });
    return { ...jnlpba, title: "JNLPBA", notice };
  }
  const notice = note(
    "JNLPBA was not found, so this run reads a small generated corpus with the same five types. " +
      "The ideas carry over and the numbers do not. docs/data.md says how to get JNLPBA.",
    { title: "Toy data", tone: "warning" },
  );
  return { ...toyDataset(), title: "Toy corpus", notice };
}
