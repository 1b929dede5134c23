/** What the editor offers to complete: the lesson's names, their properties, and modules' exports. */
import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { completionPath } from "@codemirror/lang-javascript";
import { fetchJson, type Help, LIVE_FOLDER } from "../protocol.ts";
import { element } from "./dom.ts";
import type { Runner } from "./runner.ts";
import type { Dependencies } from "../dependencies.ts";

const BUILT_IN =
  "Array Float32Array Float64Array Infinity JSON Map Math Number Object Set String console"
    .split(" ");

/** The module whose braces the cursor is in, as in `import { … } from "partial-ner"`. */
function moduleAt(before: string, after: string): string | undefined {
  if (!/\bimport \{[^}]*$/.test(before)) return;
  return after.match(/^[^}]*\} from ["'](.*?)["']/)?.[1];
}

const helpBox = ([signature, comment]: Help[string]) =>
  element("div", {}, element("code", {}, signature), element("p", {}, comment));

/** The worker knows the names of cells that have run, and `cells` gives those of all the others. */
export function completions(runner: Runner, cells: () => Dependencies[]): CompletionSource {
  let loading: Promise<Help> | undefined;
  return async (context) => {
    const found = completionPath(context);
    const before = context.state.sliceDoc(0, context.pos);
    const after = context.state.sliceDoc(context.pos);
    const module = moduleAt(before, after);
    const { path = [], name = before.match(/\w*$/)![0] } = found ?? {};
    if (!module && (!found || (!path.length && !name && !context.explicit))) return null;

    loading ??= fetchJson<Help>(`${LIVE_FOLDER}/help.json`).catch(() => {
      loading = undefined;
      return {};
    });
    const [known, help] = await Promise.all([runner.names(module ?? [...path]), loading]);
    const isVariable = !module && !path.length;
    const declared = isVariable
      ? [...cells().flatMap(({ declares }) => declares), ...BUILT_IN]
      : [];
    const isFunction = new Map(declared.map((label) => [label, false]));
    for (const one of known) isFunction.set(one.label, one.isFunction);

    // The help is for the library's names, so not for one that a cell defines for itself.
    const defined = cells().flatMap(({ declares, imports }) =>
      declares.filter((name) => !imports.includes(name))
    );
    const hasHelp = (label: string) =>
      Object.hasOwn(help, label) &&
      (isVariable ? !defined.includes(label) : module || path.join() === "lib");
    const otherType = path.length ? "property" : "variable";
    const options = [...isFunction.keys()].map((label): Completion => ({
      label,
      type: isFunction.get(label) ? "function" : otherType,
      info: hasHelp(label) ? () => helpBox(help[label]) : undefined,
    }));
    return { from: context.pos - name.length, options, validFor: /^\w*$/ };
  };
}
