/** From a tagger, a pool of text and a budget to the questions that are worth most. */
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { CALLBACK, checkOptions, FLAG, listChoices, option, required } from "../base/options.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { fineTypes } from "../corpus/subtypes.ts";
import { quoted } from "../base/text.ts";
import { cutAtMentions, tokenSpans } from "../formats/character_spans.ts";
import { requireSentences } from "../formats/file.ts";
import { Notes } from "../formats/notes.ts";
import type { ReaderOptions } from "../formats/options.ts";
import type { Renaming } from "../formats/renaming.ts";
import { openSource } from "../formats/source.ts";
import { costOf, excessOf, TAGGING_BUDGET } from "../tagger/cost.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { TextViewer } from "../tagger/text_view.ts";
import { rounded } from "../tagger/rounded.ts";
import type { Extent, Passage } from "../text/passage.ts";
import type { TextSource } from "../training/raw_text.ts";
import { type CorpusSource, readCorpus, type Reading } from "../training/sources.ts";
import { TRAIN_OPTIONS } from "../training/options.ts";
import { type Asking, openQuestions, type QuestionAbout } from "./bits.ts";
import { Shortlist } from "./choose.ts";
import { KnownAnswers } from "./known.ts";
import { entriesOf, type Origin, type PoolEntry } from "./pool.ts";

/** Anything longer is a table or a list that has lost its breaks, and no question for a person. */
const MAX_QUESTION_TOKENS = 1000;
/** How many sentences of the pool are ranked at a time. */
const BATCH_SENTENCES = 200;

export interface SuggestOptions extends Asking {
  tagger: Tagger;
  /** The text to choose from. A file or folder is read as a stream, and its annotation is ignored. */
  pool: TextSource;
  /** The most decisions to ask for. A decision is one token, looked at for one type. */
  budget: number;
  /** What has been annotated already. It is not asked again, and it informs the other questions. */
  known?: readonly CorpusSource[];
  /** The types to ask about. Default: all of the tagger's. */
  types?: TypeSet;
  /** Whether each line of a pool of plain text is one sentence. */
  lines?: boolean;
  /** From the types of `known` to the tagger's. */
  rename?: Renaming;
  /** How to read the files, as for `readSentences`. `from` is for the pool alone. */
  reading?: Reading;
  /** Told now and then how many of the pool's tokens have been ranked. */
  onProgress?(tokens: number): void;
  /** Default: `console.warn`. */
  onWarning?(message: string): void;
}

const SUGGEST_OPTIONS: Record<keyof SuggestOptions, z.ZodType> = {
  tagger: required(
    "a tagger, as loadModel gives",
    z.custom((value) => Array.isArray(Object(value).types) && "network" in Object(value)),
  ),
  pool: required(
    'a path, or tokens as in { sentences: [["Some", "tokens"]] }',
    z.union([
      z.string().min(1),
      z.strictObject({ sentences: z.array(z.array(z.string().min(1)).min(1)).min(1) }),
    ]),
  ),
  budget: required("a whole number of decisions, from 1", z.int().positive()),
  known: TRAIN_OPTIONS.corpora,
  ask: option('"type" or "all"', z.enum(["type", "all"])),
  types: option("a list of types", z.array(z.string()).min(1)),
  mentionCost: option("a number from 0", z.number().nonnegative()),
  lines: FLAG,
  rename: TRAIN_OPTIONS.rename,
  reading: TRAIN_OPTIONS.reading,
  onProgress: CALLBACK,
  onWarning: CALLBACK,
};

/** An amount of asking, and what the tagger expects of the answers. */
export interface Expectation {
  readonly decisions: number;
  readonly mentions: number;
  readonly bits: number;
}

/** "Mark every entity of `types` in this sentence." `spans` is the tagger's guess, and no answer. */
export interface Suggestion extends Sentence, Expectation {
  readonly types: TypeSet;
  /** The sentence in the pool's own characters. */
  readonly text: string;
  /** Where each token lies in `text`, as `slice` takes it. */
  readonly extents: readonly Extent[];
  readonly origin: Origin;
}

export interface TypeExpectation extends Expectation {
  readonly type: string;
  readonly sentences: number;
}

export interface Suggestions {
  /** Those with the most bits for their cost come first. */
  readonly questions: readonly Suggestion[];
  /** For each type that could be asked about, the sums over its questions. */
  readonly byType: readonly TypeExpectation[];
  /** `known` counts the sentences that have an earlier answer for some type. */
  readonly pool: { readonly sentences: number; readonly tokens: number; readonly known: number };
}

type PoolQuestion = QuestionAbout<PoolEntry>;

/** The tagger's types that `wanted` stands for, in the tagger's order. */
function typesToAsk({ types, subtypes = {} }: Tagger, wanted: TypeSet = types): TypeSet {
  const fine = fineTypes(subtypes, wanted);
  const unknown = fine.find((type) => !types.includes(type));
  if (unknown === undefined) return types.filter((type) => fine.includes(type));
  throw new UserError(`Cannot ask about ${quoted(unknown)}: expected ${listChoices(types)}`);
}

async function readKnown(options: SuggestOptions, warn: (message: string) => void) {
  const { tagger: { types: own, subtypes = {} }, known = [], rename, reading } = options;
  const answers = new KnownAnswers();
  for (const [k, source] of known.entries()) {
    const skipped: Sentence[] = [];
    const how: Reading & Pick<ReaderOptions, "onSkipped"> = {
      onWarning: warn,
      ...reading,
      from: undefined,
      shared: true,
      onSkipped: (text) => skipped.push({ tokens: [text], spans: [] }),
    };
    const { name, types, sentences } = await readCorpus(
      source,
      rename,
      `known corpus ${k + 1}`,
      how,
    );
    answers.add(sentences, types);
    answers.add(skipped, types, { skipped: true });
    const lacking = fineTypes(subtypes, types).filter((type) => !own.includes(type));
    if (lacking.length === 0) continue;
    warn(
      `${name} annotates ${lacking.map(quoted).join(", ")}, which the model lacks; if that is ` +
        `another name for ${listChoices(own)}, say so with --rename`,
    );
  }
  return answers;
}

async function* passagesOf(options: SuggestOptions, notes: Notes): AsyncGenerator<Passage[]> {
  const { pool, lines, reading } = options;
  if (typeof pool !== "string") {
    return yield pool.sentences.map((tokens, s): Passage => (
      { sentences: [{ tokens, spans: [], lines: tokens.map(() => s + 1) }] }
    ));
  }
  using source = await openSource(pool, { ...reading, tags: false, lines });
  for await (const passages of source.passages(notes)) {
    notes.tellChoices();
    yield passages;
  }
}

/** The tokens that the annotator gets, and the tagger's answer among them. */
function shown({ about: { extents, view }, suggested }: PoolQuestion) {
  if (!view) return { extents, spans: suggested };
  const mentions = view.inText(suggested);
  const cut = cutAtMentions(extents, mentions);
  return { extents: cut, spans: tokenSpans(cut, mentions) };
}

/** The budget pays for the annotator's tokens, which in folded text are not the tagger's. */
function repriced(question: PoolQuestion, mentionCost = 0): PoolQuestion {
  if (!question.about.view) return question;
  const { types, bits, mentions } = question;
  const decisions = shown(question).extents.length * types.length;
  return { ...question, decisions, worth: bits / (decisions + mentionCost * mentions) };
}

function suggestionOf(question: PoolQuestion): Suggestion {
  const { types, bits, decisions, mentions, about: { text, origin } } = question;
  const { extents, spans } = shown(question);
  const tokens = extents.map(({ start, end }) => text.slice(start, end));
  const guesses = spans.map(({ start, end, type }): Span => ({ start, end, type }));
  return { types, text, tokens, extents, spans: guesses, decisions, mentions, bits, origin };
}

/** A question of several types is split into one for each, whose bits add up to its own. */
function sumByType(tagger: Tagger, chosen: readonly PoolQuestion[], types: TypeSet) {
  const parts = chosen.flatMap((question) =>
    question.types.length === 1 ? question : Array.from(
      openQuestions(tagger, [question.about]),
      (part) => ({ ...part, decisions: question.decisions / question.types.length }),
    )
  );
  return types.map((type): TypeExpectation => {
    const own = parts.filter((part) => part.types[0] === type);
    const sum = (key: keyof Expectation) => own.reduce((total, part) => total + part[key], 0);
    return {
      type,
      sentences: own.length,
      decisions: sum("decisions"),
      mentions: sum("mentions"),
      bits: sum("bits"),
    };
  });
}

/**
 * What to annotate next: the questions about a pool whose answers tell the tagger most for their
 * cost. None is among `known`, none nearly repeats another, and every type gets some. Memory follows
 * the budget and `known`, and not the pool.
 */
export async function suggestQuestions(options: SuggestOptions): Promise<Suggestions> {
  checkOptions("suggestQuestions", SUGGEST_OPTIONS, options);
  const { budget, ask, mentionCost, onProgress, onWarning = console.warn } = options;
  const tagger = rounded(options.tagger);
  const types = typesToAsk(tagger, options.types);
  const unwanted = tagger.types.filter((type) => !types.includes(type));
  const known = await readKnown(options, onWarning);

  const name = typeof options.pool === "string" ? options.pool : "the pool";
  const notes = new Notes({ onWarning, ...options.reading });
  const viewer = new TextViewer(tagger);
  const shortlist = new Shortlist<PoolQuestion>(budget);
  const pool = { sentences: 0, tokens: 0, known: 0 };
  const batch: PoolEntry[] = [];
  let cheapest = Infinity;

  function rankBatch(): void {
    for (const open of openQuestions(tagger, batch.splice(0), { ask, mentionCost })) {
      const question = repriced(open, mentionCost);
      cheapest = Math.min(cheapest, question.decisions);
      shortlist.add(question);
    }
    onProgress?.(pool.tokens);
  }

  function take(entry: PoolEntry): void {
    const { sentence: { tokens }, annotated, barred = [], origin } = entry;
    pool.sentences++;
    pool.tokens += entry.extents.length;
    if (annotated.length > 0) pool.known++;
    const cost = costOf(tokens, tagger.labels.pairs.length);
    if (tokens.length > MAX_QUESTION_TOKENS || excessOf(cost, TAGGING_BUDGET)) {
      return notes.count("sentences left out as too long to ask about", origin.file, origin.line);
    }
    batch.push({ ...entry, barred: [...barred, ...unwanted] });
    if (batch.length === BATCH_SENTENCES) rankBatch();
  }

  for await (const passages of passagesOf(options, notes)) {
    for (const passage of passages) {
      for (const entry of entriesOf(passage, name, viewer, known)) take(entry);
    }
  }
  rankBatch();
  notes.tellAll();
  requireSentences(name, pool.sentences);
  if (budget < cheapest && cheapest < Infinity) {
    throw new UserError(
      `Cannot ask anything with a budget of ${budget}: the cheapest question takes ${cheapest} ` +
        "decisions, one for each token and type",
    );
  }

  const chosen = shortlist.chosen().sort((a, b) => b.worth - a.worth);
  return { questions: chosen.map(suggestionOf), byType: sumByType(tagger, chosen, types), pool };
}
