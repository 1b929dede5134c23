/**
 * Runs a submission's cells as the kernel does, and gives out their answers. The checkers that a
 * cell imports here are stand-ins, which hold the cell at its `check` while the grader judges.
 */
import { runInThisContext } from "node:vm";
import { plainData } from "../../lessons/exercises/forms.ts";
import type { Judgement } from "../../lessons/exercises/verdict.ts";
import { compileCell } from "../kernel/cell_compiler.ts";
import { outline, type OutlinedCell, type SourceCell } from "./outline.ts";

const NOTEBOOKS = new URL("../../../notebooks/", import.meta.url);

/** What `check` tells a cell. The true outcome would let it probe the hidden cases. */
const PLACEHOLDER_JUDGEMENT: Judgement = {
  status: "not attempted",
  message: "The grader has this answer.",
};

/** An answer that a cell has passed to `check`. */
interface PendingAnswer {
  exercise: string;
  answer: unknown;
  /** Lets the cell go on. */
  release(): void;
}

/** A copy that can be sent to the grader. An instance of a class keeps only its fields. */
const cloneable = (value: unknown) => structuredClone(plainData(value));

const checkers: Record<string, unknown> = {};
/** The first is the one being judged. There are more only if a cell does not await its checks. */
let offers: PendingAnswer[] = [];
let onOffer = () => {};
let cellEnded: Promise<unknown>;

export const hooks = {
  wait: (value: unknown) => value,

  /** Any path into a `lib` folder means ours, wherever the student kept theirs. */
  async import(specifier: string, options?: ImportCallOptions): Promise<unknown> {
    if (/(^|\/)exercises\/\d\d-[^/]*\.ts$/.test(specifier)) return checkers;
    const inLib = specifier.match(/^(?:\.|\/|file:).*?\blib\/(.*)/)?.[1];
    const path = inLib ? `../lib/${inLib}` : specifier;
    try {
      return await import(path.startsWith(".") ? new URL(path, NOTEBOOKS).href : path, options);
    } catch {
      throw new Deno.errors.NotCapable(`Requires import access to "${specifier}"`);
    }
  },

  offer(exercise: string, answer: unknown): Promise<Judgement> {
    return new Promise((resolve) => {
      offers.push({ exercise, answer, release: () => resolve(PLACEHOLDER_JUDGEMENT) });
      onOffer();
    });
  },
};

async function nextOffer(): Promise<string | undefined> {
  if (!offers.length) await Promise.race([cellEnded, new Promise<void>((wake) => onOffer = wake)]);
  return offers[0]?.exercise;
}

/** What the grader may ask. */
export const REQUESTS = {
  /** The first request. Cells are parsed here, since a parser too can take for ever on some text. */
  prepare(cells: readonly SourceCell[], exercises: readonly string[]): OutlinedCell[] {
    for (const title of exercises) {
      checkers[title] = { title, judge: (answer: unknown) => hooks.offer(title, answer) };
    }
    return outline(cells, exercises);
  },

  /** Runs a cell up to its first check, and gives that exercise, or nothing at the cell's end. */
  run(source: string, name: string): Promise<string | undefined> {
    offers = [];
    cellEnded = runInThisContext(compileCell(source), { filename: name })();
    return nextOffer();
  },

  /** Runs the cell on from the check that has been judged, as `run` does from its start. */
  resume(): Promise<string | undefined> {
    offers.shift()?.release();
    return nextOffer();
  },

  /** The answer being judged. One that is a function stays here, to be reached through `call`. */
  async answer(): Promise<{ isFunction: boolean; value?: unknown }> {
    const [{ answer }] = offers;
    if (typeof answer === "function") return { isFunction: true };
    return { isFunction: false, value: cloneable(await answer) };
  },

  async call(args: unknown[]): Promise<unknown> {
    const answer = offers[0].answer as (...args: unknown[]) => unknown;
    return cloneable(await answer(...args));
  },
};
