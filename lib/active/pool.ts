/** The pool's sentences, one at a time, as the tagger reads them and as an annotator will. */
import { sentenceOf } from "../corpus/sentence.ts";
import { cutAtMentions, excerpt, tokenSpans } from "../formats/character_spans.ts";
import type { TextView, TextViewer } from "../tagger/text_view.ts";
import { type Extent, extentsBySentence, joinTokens, type Passage } from "../text/passage.ts";
import type { Askable } from "./bits.ts";
import type { KnownAnswers } from "./known.ts";

/** Where a sentence stands in the pool. */
export interface Origin {
  readonly file: string;
  /** Where it starts or, in a format of whole documents, where its document does. */
  readonly line: number;
  readonly document?: string;
}

/** `sentence` is what the tagger reads, with the earlier answers marked. */
export interface PoolEntry extends Askable {
  /** The pool's own characters, which are what the annotator sees. */
  readonly text: string;
  /** Where each token lies in `text`. These are the tokens of `sentence`, unless there is a `view`. */
  readonly extents: readonly Extent[];
  /** Present if the tagger reads the text folded, as it does `<i>TNF-α</i>`. */
  readonly view?: TextView;
  readonly origin: Origin;
}

/** `name` is the pool's. Running text is cut and folded as `tag` does it. */
export function* entriesOf(
  passage: Passage,
  name: string,
  viewer: TextViewer,
  known: KnownAnswers,
): Generator<PoolEntry> {
  const { sentences, segmented, document = passage.id } = passage;
  const whole = passage.original ?? joinTokens(sentences.flatMap(({ tokens }) => tokens));
  for (const [s, own] of extentsBySentence(sentences, whole).entries()) {
    const { lines, source = name } = sentences[s];
    const { text: cut, extents: usual } = excerpt(whole.text, own);
    // Copies, since a string that was cut from a long text may keep all of that text alive.
    const text = structuredClone(cut);
    const origin = structuredClone({ file: source, line: lines[0], document });
    const { annotated, skipped, marks } = known.about(text);
    const extents = cutAtMentions(segmented ? viewer.recut(text, usual) : usual, marks);
    const view = segmented ? viewer.folded(text, { start: 0, end: text.length }, marks) : undefined;
    const sentence = view?.sentence ?? sentenceOf(
      extents.map(({ start, end }) => text.slice(start, end)),
      tokenSpans(extents, marks),
    );
    yield { sentence, annotated, barred: skipped, text, extents, view, origin };
  }
}
