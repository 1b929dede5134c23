/** An annotator for simulations, who answers from a fully annotated corpus. */
import { seededRandom } from "../base/random.ts";
import {
  type Corpus,
  countEntities,
  countTokens,
  keepTypes,
  type Sentence,
  type TypeSet,
} from "../corpus/sentence.ts";
import type { PartlyAnnotated } from "../tagger/predict.ts";

/** An amount of annotation, as shares of what it takes to annotate the whole corpus. */
export interface Spending {
  /** Tokens looked at, once for each type. */
  readonly decisions: number;
  /** Mentions marked. */
  readonly mentions: number;
  /** Tokens read, once however many types are asked of their sentence. */
  readonly reading: number;
}

interface PoolSentence extends PartlyAnnotated {
  /** Its place in the corpus. */
  readonly index: number;
}

export interface Asked {
  readonly about: Pick<PoolSentence, "index">;
  readonly types: TypeSet;
}

export class SimulatedAnnotator {
  /** The counts of annotating everything. */
  readonly whole: Spending;
  readonly #gold: Corpus;
  /** For each sentence, the types that have been asked, in the corpus's order. */
  readonly #annotated: TypeSet[];
  #counts: Spending = { decisions: 0, mentions: 0, reading: 0 };

  constructor(gold: Corpus) {
    const reading = countTokens(gold.sentences);
    const mentions = countEntities([gold], gold.types);
    this.whole = { decisions: reading * gold.types.length, mentions, reading };
    this.#gold = gold;
    this.#annotated = gold.sentences.map(() => []);
  }

  /** What the answers so far have cost. */
  get spent(): Spending {
    const share = (measure: keyof Spending) => this.#counts[measure] / this.whole[measure];
    return {
      decisions: share("decisions"),
      mentions: share("mentions"),
      reading: share("reading"),
    };
  }

  /** How many more decisions would bring their share to `limit`. */
  decisionsLeft(limit: number): number {
    return limit * this.whole.decisions - this.#counts.decisions;
  }

  /** Answers the questions in order, and stops at the first that would take it over a limit. */
  answer(questions: Iterable<Asked>, limits: Partial<Spending> = {}): void {
    const measures = Object.keys(limits) as (keyof Spending)[];
    for (const { about: { index }, types } of questions) {
      const earlier = this.#annotated[index];
      const fresh = types.filter((type) => !earlier.includes(type));
      const { tokens, spans } = keepTypes(this.#gold.sentences[index], fresh);
      const counts = {
        decisions: this.#counts.decisions + tokens.length * fresh.length,
        mentions: this.#counts.mentions + spans.length,
        reading: this.#counts.reading + (earlier.length === 0 ? tokens.length : 0),
      };
      if (measures.some((measure) => counts[measure] > limits[measure]! * this.whole[measure])) {
        break;
      }
      this.#counts = counts;
      this.#annotated[index] = this.#gold.types
        .filter((type) => earlier.includes(type) || fresh.includes(type));
    }
  }

  /** Every sentence, with the answers so far and nothing else of the gold annotation. */
  pool(): PoolSentence[] {
    return this.#annotated.map((annotated, index) => (
      { index, annotated, sentence: keepTypes(this.#gold.sentences[index], annotated) }
    ));
  }

  /** The answers so far, as one corpus for each set of types. */
  corpora(): Corpus[] {
    const asked = this.pool().filter(({ annotated }) => annotated.length > 0);
    const groups = Map.groupBy(asked, ({ annotated }) => JSON.stringify(annotated));
    return [...groups.values()].map((group) => (
      { types: group[0].annotated, sentences: group.map(({ sentence }) => sentence) }
    ));
  }

  /** The sentences about which nothing has been asked. */
  unasked(): Sentence[] {
    return this.pool().flatMap(({ annotated, sentence }) => annotated.length > 0 ? [] : sentence);
  }
}

/**
 * Every question about a corpus, in random order. With `type`, each sentence is asked about one type
 * before any is asked about a second, so the first 1 / N of the decisions are the paper's N-split.
 */
export function randomQuestions(
  { sentences, types }: Corpus,
  ask: "type" | "all",
  seed: number,
): Asked[] {
  const order = seededRandom(seed, "questions").shuffled([...sentences.keys()]);
  if (ask === "all") return order.map((index) => ({ about: { index }, types }));
  return types.flatMap((_, pass) =>
    order.map((index, place) => ({
      about: { index },
      types: [types[(place + pass) % types.length]],
    }))
  );
}
