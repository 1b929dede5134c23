/** Annotated corpora in CoNLL form: a token a line, and a blank line after each sentence. */
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import { explainFaults, findFaults } from "./faults.ts";
import { parseRows } from "./rows.ts";
import { detectScheme, type Scheme, tagsToSpans } from "./schemes.ts";
import type { Sentence } from "./sentence.ts";
import { decodeText, lineError } from "./text.ts";

export interface ConllFile {
  sentences: Sentence[];
  scheme: Scheme;
}

/** Reads gold annotation, so refuses tags that break their scheme. `source` names the file. */
export function parseConll(text: string, source: string): ConllFile {
  const rows = parseRows(text, source);
  if (rows.length === 0) throw new UserError(`Cannot read ${source}: it holds no sentences`);
  const scheme = detectScheme(rows.map(({ tags }) => tags));
  const faults = findFaults(rows, scheme);
  if (faults.length > 0) throw lineError(source, faults[0].line, explainFaults(faults, scheme));
  return {
    sentences: rows.map(({ tokens, tags }) => ({ tokens, spans: tagsToSpans(tags) })),
    scheme,
  };
}

export async function readConll(path: string): Promise<ConllFile> {
  return parseConll(decodeText(await readBytes(path), path), path);
}
