/** Runs a plan's steps here as the kernel runs cells, and gives out the answers that they define. */
import { runInThisContext } from "node:vm";
import { plainData } from "../../display/exercises/forms.ts";
import { compileCell } from "../cell_compiler.ts";
import * as globals from "../cell_globals.ts";
import { ANSWER_PREFIX, planAnswers, type Step } from "./plan.ts";

const NOTEBOOKS = new URL("../../../notebooks/", import.meta.url);

/** Wherever the student kept the notebook, its `lib` is ours. */
function importForCell(specifier: string, options?: ImportCallOptions): Promise<unknown> {
  const inLib = specifier.match(/^(?:\.|\/|file:).*?\blib\/(.*)/)?.[1];
  const path = inLib ? `../lib/${inLib}` : specifier;
  return import(path.startsWith(".") ? new URL(path, NOTEBOOKS).href : path, options);
}

/** What compiled cells call. Nothing interrupts them here: their process is ended instead. */
const HOOKS = {
  ...globals,
  import: importForCell,
  interrupted: [0],
  wait: (value: unknown) => value,
};

/** An instance of a class travels as its fields. */
const portable = (value: unknown) => structuredClone(plainData(value));

export class Answers {
  #offered = new Map<string, () => Promise<unknown>>();
  #fresh = new Set<string>();
  #functions = new Map<string, (...args: unknown[]) => unknown>();

  /** Here, since a parser too can take for ever on some text, and this process has limits. */
  plan = planAnswers;

  constructor() {
    Object.assign(globalThis, { $kernel: HOOKS });
  }

  async run({ code, place, line, uses }: Step): Promise<void> {
    for (const variable of uses.filter((name) => name.startsWith(ANSWER_PREFIX))) {
      const exercise = variable.slice(ANSWER_PREFIX.length);
      const set = (answer: () => Promise<unknown>) => {
        this.#offered.set(exercise, answer);
        this.#fresh.add(exercise);
      };
      Object.defineProperty(globalThis, variable, { set, configurable: true });
    }
    // The kernel would await a last expression, and in its cell this one need not have been last.
    const options = { filename: `cell-${place}`, lineOffset: line - 1 };
    await runInThisContext(compileCell(`${code}\n;void 0;`), options)();
  }

  /** The exercises that have been given an answer since this was last asked. */
  takeOffered(): string[] {
    const names = [...this.#fresh];
    this.#fresh.clear();
    return names;
  }

  /** An answer that is a function stays here, to be reached through `call`. */
  async evaluate(exercise: string): Promise<{ isFunction: boolean; value?: unknown }> {
    const answer = await this.#offered.get(exercise)!();
    if (typeof answer !== "function") return { isFunction: false, value: portable(answer) };
    this.#functions.set(exercise, answer as () => unknown);
    return { isFunction: true };
  }

  async call(exercise: string, args: unknown[]): Promise<unknown> {
    return portable(await this.#functions.get(exercise)!(...args));
  }
}
