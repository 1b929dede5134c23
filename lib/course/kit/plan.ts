/**
 * What must run to get a notebook's answers. A lesson trains and draws, and its answers need little
 * of that, so a plan holds only the statements that can affect them.
 *
 * Each `check(exercises.NAME, answer)` becomes an assignment of `answer` to a variable. So neither
 * the `check` nor the `exercises` of a submission is ever called.
 */
import type { AnyNode } from "acorn";
import { full } from "acorn-walk";
import {
  byName,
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

/** One top-level statement of a cell, as JavaScript. */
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

/** A step offers an answer by assigning a function that gives it to this, plus the exercise's name. */
export const ANSWER_PREFIX = "__answer_";

function redirectChecks(code: string, exercises: readonly string[]): string {
  const edits: Edit[] = [];
  const replace = (start: number, end: number, text: string) =>
    edits.push([start, end, text + code.slice(start, end).replace(/[^\n]/g, "")]);
  full(parseModule(code), (node) => {
    if (node.type !== "CallExpression" || lastName(node.callee) !== "check") return;
    const [exercise, answer] = node.arguments, name = answer && lastName(exercise);
    if (!name || !exercises.includes(name)) return;
    replace(node.start, answer.start, `Object(${ANSWER_PREFIX}${name} = async () => (`);
    replace(answer.end, node.end, "))");
  });
  return edited(code, edits);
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
  const code = redirectChecks(stripTypes(source), exercises);
  const hoisted = ({ type }: AnyNode) => Number(/^(Import|Function)Declaration$/.test(type));
  return statementsOf(code).map(({ node: outer, ...names }) => {
    const node = outer.type === "ExportNamedDeclaration" ? outer.declaration ?? outer : outer;
    return { node, ...names };
  }).sort((a, b) => hoisted(b.node) - hoisted(a.node)).map(({ node, declares, uses }) => ({
    code: code.slice(node.start, node.end),
    place,
    line: node.loc!.start.line,
    kind: kindOf(node),
    declares,
    uses,
    assigns: assignedBy(node),
  }));
}

/** `needed`, and whatever might change a value that those use, with what that needs in turn. */
function withChanges(needed: Iterable<Draft>, all: readonly Draft[]): Set<Draft> {
  const declaring = byName(all, ({ declares }) => declares),
    using = byName(all, ({ uses }) => uses);
  const assigning = byName(all, ({ assigns }) => assigns);
  const isActive = ({ kind }: Draft) => kind === "active";
  // An assignment such as `Array.prototype.sum = …` could matter to anything.
  const patches = all.filter(({ assigns }) => assigns.some((name) => !declaring(name).length));
  const chosen = new Set([...needed, ...patches]), seen = new Set<string>();

  /** A step may change a value by its name, or through an alias or a function that reaches it. */
  function chooseUsers(name: string): void {
    const names = new Set([name]);
    for (const alias of names) {
      if (seen.has(alias)) continue;
      seen.add(alias);
      for (const step of using(alias)) {
        if (isActive(step)) chosen.add(step);
        for (const declared of step.declares) names.add(declared);
      }
    }
  }
  for (const { uses } of chosen) {
    for (const name of uses) {
      for (const step of [...declaring(name), ...assigning(name)]) chosen.add(step);
      if (declaring(name).some(isActive)) chooseUsers(name);
    }
  }
  return chosen;
}

export function planAnswers(cells: readonly SourceCell[], exercises: readonly string[]): Plan {
  const all: Draft[] = [], unparsed: Plan["unparsed"][number][] = [];
  const add = (cell: SourceCell) => {
    try {
      for (const step of stepsOf(cell, exercises)) all.push(step);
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
