/**
 * What must run to get a notebook's answers. A lesson trains and draws, and its answers need little
 * of that, so a plan holds only the statements that can affect them.
 *
 * Each `check(exercises.NAME, answer)` becomes an assignment of `answer` to a variable. So neither
 * the `check` nor the `exercises` of a submission is ever called.
 */
import type { AnyNode } from "acorn";
import { full } from "acorn-walk";
import { ANSWER_PREFIX, IMPORT_FUNCTION } from "./answers.ts";
import {
  type Edit,
  edited,
  lastName,
  parseModule,
  type Statement,
  statementsOf,
  stripTypes,
  withDeclarations,
} from "./statements.ts";

export interface SourceCell {
  readonly source: string;
  /** Among all cells, from 1. */
  readonly place: number;
}

/** One statement, as a script in which declarations have become assignments to globals. */
export interface Step extends Pick<Statement, "declares" | "uses"> {
  readonly code: string;
  readonly place: number;
  readonly line: number;
  /** An import, a function or a constant primitive can change nothing, and cannot be changed. */
  readonly kind: "import" | "inert" | "active";
}

export interface Plan {
  /** In the notebook's order. Those that no answer `needs` might change a value that one uses. */
  readonly steps: readonly Step[];
  /** For each exercise that the notebook checks, the check and the declarations behind it. */
  readonly needs: ReadonlyMap<string, ReadonlySet<Step>>;
  readonly unparsed: readonly (SourceCell & { fault: string })[];
}

/** More than ten times the longest lesson. Planning takes time in the square of this. */
const MOST_STATEMENTS = 3000;

function redirectCalls(code: string, exercises: readonly string[]): string {
  const edits: Edit[] = [];
  const replace = (start: number, end: number, text: string) =>
    edits.push([start, end, text + code.slice(start, end).replace(/[^\n]/g, "")]);
  full(parseModule(code), (node) => {
    if (node.type === "ImportExpression") replace(node.start, node.start + 6, IMPORT_FUNCTION);
    if (node.type !== "CallExpression" || lastName(node.callee) !== "check") return;
    const [exercise, answer] = node.arguments, name = answer && lastName(exercise);
    if (!name || !exercises.includes(name)) return;
    replace(node.start, answer.start, `Object(${ANSWER_PREFIX}${name} = async () => (`);
    replace(answer.end, node.end, "))");
  });
  return edited(code, edits);
}

function asScript(node: AnyNode, code: string): string {
  const text = code.slice(node.start, node.end);
  switch (node.type) {
    case "ImportDeclaration": {
      const module = `await ${IMPORT_FUNCTION}(${node.source.raw})`;
      return node.specifiers.map((one) => {
        if (one.type === "ImportNamespaceSpecifier") return `${one.local.name} = ${module};`;
        const key = one.type === "ImportSpecifier" ? lastName(one.imported) : "default";
        return `${one.local.name} = (${module})[${JSON.stringify(key)}];`;
      }).join(" ");
    }
    case "VariableDeclaration":
      return node.declarations.map(({ start, end, init }) =>
        `(${code.slice(start, end)}${init ? "" : " = undefined"});`
      ).join(" ");
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return `${node.id!.name} = ${text};`;
    default:
      return text;
  }
}

function kindOf(node: AnyNode): Step["kind"] {
  if (node.type === "ImportDeclaration") return "import";
  const inert = node.type === "FunctionDeclaration" ||
    (node.type === "VariableDeclaration" && node.kind === "const" &&
      node.declarations.every(({ init }) => /Function|^Literal/.test(init!.type)));
  return inert ? "inert" : "active";
}

/** For `a.b.c = …`, the name `a`. */
function assignedBy(node: AnyNode): string[] {
  if (node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression") {
    let target: AnyNode = node.expression.left;
    while (target.type === "MemberExpression") target = target.object;
    if (target.type === "Identifier") return [target.name];
  }
  return [];
}

type Draft = Step & { assigns: string[] };

function stepsOf({ source, place }: SourceCell, exercises: readonly string[]): Draft[] {
  const code = redirectCalls(stripTypes(source), exercises);
  const hoisted = ({ type }: AnyNode) => Number(/^(Import|Function)Declaration$/.test(type));
  return statementsOf(code).map(({ node: outer, ...names }) => {
    const node = outer.type === "ExportNamedDeclaration" ? outer.declaration ?? outer : outer;
    return { node, ...names };
  }).sort((a, b) => hoisted(b.node) - hoisted(a.node)).map(({ node, declares, uses }) => ({
    code: asScript(node, code),
    place,
    line: node.loc!.start.line,
    kind: kindOf(node),
    declares,
    uses,
    assigns: assignedBy(node),
  }));
}

/** Adds to `chosen` whatever might change a value that it uses, with what that needs in turn. */
function withChanges(chosen: Set<Draft>, all: readonly Draft[]): Set<Draft> {
  const declared = new Set(all.flatMap(({ declares }) => declares));
  const active = all.filter(({ kind }) => kind === "active");
  const changeable = new Set(active.flatMap(({ declares }) => declares));
  const reaches = new Map(active.map((step) => [
    step,
    [...withDeclarations([step], all)].flatMap(({ uses }) => uses)
      .filter((name) => changeable.has(name)),
  ]));
  for (let size = 0; size < chosen.size;) {
    size = chosen.size;
    const used = new Set([...chosen].flatMap(({ uses }) => uses));
    // An assignment such as `Array.prototype.sum = …` could matter to anything.
    const changing = active.filter((step) =>
      step.assigns.some((name) => used.has(name) || !declared.has(name)) ||
      reaches.get(step)!.some((name) => used.has(name))
    );
    chosen = withDeclarations([...chosen, ...changing], all);
  }
  return chosen;
}

export function planAnswers(cells: readonly SourceCell[], exercises: readonly string[]): Plan {
  const all: Draft[] = [], unparsed: Plan["unparsed"][number][] = [];
  const add = (cell: SourceCell) => {
    try {
      const steps = stepsOf(cell, exercises);
      if (all.length + steps.length <= MOST_STATEMENTS) return void all.push(...steps);
      unparsed.push({ ...cell, fault: `goes past the limit of ${MOST_STATEMENTS} statements` });
    } catch (error) {
      const cause = (error as Error).message.replace(/ \((\d+):\d+\)$/, ", on line $1");
      unparsed.push({ ...cell, fault: `has a syntax error: ${cause.slice(0, 200)}` });
    }
  };
  cells.forEach(add);

  const checksOf = (name: string) => all.filter(({ uses }) => uses.includes(ANSWER_PREFIX + name));
  for (const name of exercises) {
    // A function of the exercise's own name is its answer, even if the check has been deleted.
    const declaration = all.findLast(({ declares }) => declares.includes(name));
    if (!declaration || declaration.kind === "import" || checksOf(name).length) continue;
    add({ source: `check(${name}, ${name})`, place: declaration.place });
  }
  const needs = new Map(
    exercises.filter((name) => checksOf(name).length).map((name) => {
      // A check inside a function is made by whichever statement calls that function.
      const wrappers = checksOf(name).flatMap(({ kind, declares }) =>
        kind === "inert" ? declares : []
      );
      const callers = all.filter(({ uses }) => uses.some((used) => wrappers.includes(used)));
      return [name, withDeclarations([...checksOf(name), ...callers], all)];
    }),
  );
  const needed = new Set([...needs.values()].flatMap((steps) => [...steps]));
  const relevant = all.slice(0, all.findLastIndex((step) => needed.has(step)) + 1);
  const chosen = withChanges(needed, relevant);
  return { steps: relevant.filter((step) => chosen.has(step)), needs, unparsed };
}
