import type { Sequences } from "../ops/ops.ts";
import { UNKNOWN, type Vocabulary } from "./vocabulary.ts";

export type Tokens = readonly string[];

/**
 * Sentences as numbers. A *form* is a spelling with a word number. Under half of a batch's tokens
 * bring a new one, and the network works once a form until context comes in.
 */
export interface Batch {
  /** Each form's word number. */
  readonly words: readonly number[];
  /** Each form's character numbers. */
  readonly spellings: Sequences;
  /** Each sentence's forms. */
  readonly sentences: Sequences;
}

/** `hidesWord` is asked once a token; a hidden word is read as unknown, but keeps its spelling. */
export function buildBatch(
  sentences: readonly Tokens[],
  vocabulary: Vocabulary,
  hidesWord: () => boolean = () => false,
): Batch {
  const words: number[] = [], spellings: number[][] = [];
  const shownForms = new Map<string, number>(), hiddenForms = new Map<string, number>();
  function formOf(token: string): number {
    const hidden = hidesWord(), forms = hidden ? hiddenForms : shownForms;
    let form = forms.get(token);
    if (form === undefined) {
      forms.set(token, form = words.length);
      words.push(hidden ? UNKNOWN : vocabulary.words.get(token.toLowerCase()) ?? UNKNOWN);
      const spelling = [];
      for (const character of token) spelling.push(vocabulary.characters.get(character) ?? UNKNOWN);
      spellings.push(spelling.length > 0 ? spelling : [UNKNOWN]);
    }
    return form;
  }
  return { words, spellings, sentences: sentences.map((tokens) => tokens.map(formOf)) };
}
