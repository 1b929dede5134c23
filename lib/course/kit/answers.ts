/** Runs a plan's steps in this JavaScript realm, and gives out the answers that they define. */
import { plainData } from "../../display/exercises/forms.ts";
import { ANSWER_PREFIX, IMPORT_FUNCTION, planAnswers, type Step } from "./plan.ts";

const LIB = new URL("../../", import.meta.url);

/** Wherever the student kept the notebook, its `lib` is ours. */
function importForCell(specifier: string): Promise<unknown> {
  const inLib = specifier.match(/^(?:\.|\/|file:).*?\blib\/(.*)/)?.[1];
  const base = new URL("../notebooks/", LIB);
  if (inLib) return import(new URL(inLib, LIB).href);
  return import(specifier.startsWith(".") ? new URL(specifier, base).href : specifier);
}

/** An instance of a class travels as its fields. */
const portable = (value: unknown) => structuredClone(plainData(value));

export class Answers {
  #declared = new Set<string>();
  #offered = new Map<string, () => Promise<unknown>>();
  #fresh = new Set<string>();
  #functions = new Map<string, (...args: unknown[]) => unknown>();

  /** Here, since a parser too can take for ever on some text, and this process has limits. */
  plan = planAnswers;

  constructor() {
    Object.assign(globalThis, { [IMPORT_FUNCTION]: importForCell });
  }

  async run({ code, place, line, declares, uses }: Step): Promise<void> {
    for (const name of declares.filter((name) => !this.#declared.has(name))) {
      this.#declared.add(name);
      Object.defineProperty(globalThis, name, {
        value: undefined,
        writable: true,
        configurable: true,
      });
    }
    for (const variable of uses.filter((name) => name.startsWith(ANSWER_PREFIX))) {
      const exercise = variable.slice(ANSWER_PREFIX.length);
      const set = (answer: () => Promise<unknown>) => {
        this.#offered.set(exercise, answer);
        this.#fresh.add(exercise);
      };
      Object.defineProperty(globalThis, variable, { set, configurable: true });
    }
    // The padding and the name give an error its line and its cell.
    await (0, eval)(
      `(async () => {${"\n".repeat(line - 1)}${code}\n})()\n//# sourceURL=cell-${place}`,
    );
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
