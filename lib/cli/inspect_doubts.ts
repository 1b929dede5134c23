/** `inspect FILE --model M`: the annotations that a model most doubts, with their lines. */
import { UserError } from "../base/errors.ts";
import { asMarkdown } from "../base/grid.ts";
import type { Span } from "../corpus/sentence.ts";
import { listed } from "../base/text.ts";
import type { AnnotatedFile } from "../formats/read.ts";
import { openModel } from "../tagger/model_file.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { asCorpus } from "../tagger/views.ts";
import { recutCorpus } from "../training/conventions.ts";
import { findDoubts, typesKnownTo } from "../training/doubts.ts";
import type { NamedCorpus } from "../training/sources.ts";
import { requireAffordable } from "../training/check.ts";

/** Tokens on either side of a doubt. */
const CONTEXT = 5;

/** `bytes` are those of the model called `name`. */
export async function openJudge(
  bytes: Uint8Array,
  name: string,
  { encoder, as }: { encoder?: string; as?: string },
) {
  const { tagger } = await openModel(bytes, name, { encoder });
  return as === undefined ? tagger : asCorpus(tagger, as);
}

/** A file's doubts as `--json` prints them, the strongest first. */
export function doubtsIn(tagger: Tagger, file: AnnotatedFile, given: NamedCorpus) {
  const known = typesKnownTo(tagger, given.types);
  const unknown = given.types.filter((type) => !known.includes(type));
  if (known.length === 0) {
    throw new UserError(
      `Cannot check ${given.name}: it annotates none of the model's types, ` +
        `${listed(tagger.types)}. Use --rename, or state its types as in ${given.name}=TYPE`,
    );
  }
  if (unknown.length > 0) {
    console.error(`warning: the model lacks ${listed(unknown)}, which it cannot check`);
  }
  const corpus = recutCorpus(given, tagger.convention);
  requireAffordable([corpus], tagger.types);
  return findDoubts(tagger, corpus).map(({ sentence, start, end, ...doubt }) => {
    const { lines, source = file.name } = file.rows[sentence];
    const words = (from: number, to: number) =>
      corpus.sentences[sentence].tokens.slice(Math.max(0, from), to).join(" ");
    const entity = ({ start, end, type }: Span) => ({ type, text: words(start, end) });
    const context = [
      words(start - CONTEXT, start),
      `«${words(start, end)}»`,
      words(end, end + CONTEXT),
    ];
    return {
      file: source,
      // Only text is cut again, and all the tokens of one of its sentences have the same line.
      line: lines[start] ?? lines[0],
      sentence: sentence + 1,
      marked: doubt.marked.map(entity),
      predicted: doubt.predicted.map(entity),
      probability: doubt.probability,
      context: context.join(" ").trim(),
    };
  });
}

export type PlacedDoubt = ReturnType<typeof doubtsIn>[number];

export function formatDoubts(doubts: readonly PlacedDoubt[], most: number): string {
  if (doubts.length === 0) return "The model agrees with every annotation.\n";
  const shown = doubts.slice(0, most);
  const isOneFile = doubts.every(({ file }) => file === doubts[0].file);
  const entities = (list: PlacedDoubt["marked"]) =>
    list.map(({ text, type }) => `${text} (${type})`).join(", ") || "nothing";
  return asMarkdown({
    caption: `The model differs in ${doubts.length} places. Its ${shown.length} strongest doubts` +
      (isOneFile ? `, in ${doubts[0].file}` : ""),
    header: ["Line", "Marked", "The model finds", "Context", "P(marked)"],
    rows: shown.map(({ file, line, marked, predicted, context, probability }) => [
      isOneFile ? `${line}` : `${file}:${line}`,
      entities(marked),
      entities(predicted),
      context,
      probability < 0.001 ? probability.toExponential(0) : probability.toFixed(3),
    ]),
    textColumns: 4,
  });
}
