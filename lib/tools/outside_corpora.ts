/** Test sets of corpora that the biomedical model neither learnt from nor was tuned on. */
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { decodeText } from "../base/text.ts";
import { fetchCorpusFile } from "../datasets/fetch.ts";
import { lettersOf } from "../experiments/members.ts";
import { parsePassages } from "../formats/conll.ts";
import { pubtatorReader } from "../formats/pubtator.ts";
import { scoreEntities } from "../scoring/f1.ts";
import { tagText } from "../tagger/entities.ts";
import type { Tagger } from "../tagger/tagger.ts";
import type { Passage } from "../text/passage.ts";

/** By the manifest's name, the types that each is scored on. */
const OUTSIDE_CORPORA: Record<string, TypeSet> = {
  BioRED: ["Gene", "Chemical", "Disease", "Species"],
  "NLM-Gene": ["Gene"],
  SPECIES: ["Species"],
};

/** A sentence with fewer letters and digits, such as a heading, may recur in unrelated abstracts. */
const DISTINCTIVE_LETTERS = 50;

/** Where two mentions overlap, the longer stays. */
export function parseAbstracts(text: string, source: string): Passage[] {
  return parsePassages(text, source, { nested: "longest" }, pubtatorReader).passages;
}

/** An abstract's mentions, as spans of its text. */
function mentionsOf({ sentences, original }: Passage): Span[] {
  let passed = 0;
  return sentences.flatMap(({ tokens, spans }) => {
    const extents = original!.extents.slice(passed, passed + tokens.length);
    passed += tokens.length;
    return spans.map(({ start, end, type }) => (
      { start: extents[start].start, end: extents[end - 1].end, type }
    ));
  });
}

/**
 * Tags each abstract as raw text, and compares entities by their offsets. An abstract is `shared`,
 * and left out, if `known` has the `lettersOf` one of its sentences. `found` is the text of every
 * entity that was tagged, of any type.
 */
export function scoreAbstracts(
  tagger: Tagger,
  abstracts: readonly Passage[],
  types: TypeSet,
  known: ReadonlySet<string>,
) {
  const isKnown = (letters: string) => letters.length >= DISTINCTIVE_LETTERS && known.has(letters);
  const kept = abstracts.filter(({ sentences }) => !sentences.map(lettersOf).some(isKnown));
  const entities = kept.map(({ original }) => tagText(tagger, original!.text));
  return {
    abstracts: kept.length,
    shared: abstracts.length - kept.length,
    ...scoreEntities(kept.map(mentionsOf), entities, types),
    found: entities.flat().map(({ text }) => text),
  };
}

/** Only ASCII letters change, so that every offset stays. */
function inCapitals(abstract: Passage): Passage {
  const text = abstract.original!.text.replace(/[a-z]/g, (letter) => letter.toUpperCase());
  return { ...abstract, original: { ...abstract.original!, text } };
}

/** BioRED is scored again in capitals. `known` is every sentence that the tagger learnt from. */
export async function scoreOutsideCorpora(tagger: Tagger, known: readonly Sentence[]) {
  const letters = new Set(known.map(lettersOf));
  const scored = [];
  for (const [name, types] of Object.entries(OUTSIDE_CORPORA)) {
    const path = `${name}/test.pubtator`;
    const abstracts = parseAbstracts(decodeText(await fetchCorpusFile(path), path), path);
    scored.push({ name, ...scoreAbstracts(tagger, abstracts, types, letters) });
    if (name !== "BioRED") continue;
    const shouted = scoreAbstracts(tagger, abstracts.map(inCapitals), types, letters);
    scored.push({ name: `${name} in capitals`, ...shouted, types: {} });
  }
  return scored;
}
