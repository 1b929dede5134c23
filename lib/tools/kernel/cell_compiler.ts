/**
 * Turns a cell's TypeScript into JavaScript that calls the hooks of `cell_hooks.ts`. Every line
 * stays on its line, so that a stack trace counts as the editor does. What changes:
 *
 * - top-level names become globals under `CELL_PREFIX`, which any later cell may declare anew;
 * - loops and `await` give an interrupt the chance to throw;
 * - the last expression is awaited, and is the cell's value.
 */
import * as acorn from "acorn";
import { ancestor } from "acorn-walk";
import MagicString from "magic-string";
import { CELL_PREFIX } from "../../base/cell_names.ts";
import { CellSyntaxError, parseCell, scopesOf } from "./cell_parser.ts";
import { HOOKS } from "./cell_hooks.ts";

const quote = (value: unknown) => JSON.stringify(value);

type Scopes = ReturnType<typeof scopesOf>;

/** These two mean something only under their own names, and no cell can declare them. */
const RESERVED = ["eval", "arguments"];

/** Where each identifier starts that reads, writes or declares a top-level variable or a global. */
function globalsIn({ scopes, globalScope }: Scopes): Map<number, string> {
  const cell = globalScope!.childScopes[0];
  const uses = scopes.flatMap(({ references }) => references)
    .filter(({ resolved }) => !resolved || resolved.scope === cell)
    .map(({ identifier }) => identifier);
  const declarations = cell.variables.flatMap(({ defs }) => defs)
    .filter(({ type }) => type === "Variable").map(({ name }) => name);
  return new Map(
    [...uses, ...declarations].filter(({ name }) => !RESERVED.includes(name))
      .map(({ range, name }) => [range![0], name]),
  );
}

/** Edits a cell's text, from the syntax tree's leaves up, so each edit encloses the earlier ones. */
class Rewriter {
  readonly text: MagicString;
  /** Statements to run before the cell's first. */
  readonly hoisted = [`const ${HOOKS}_flag = ${HOOKS}.interrupted;`];
  readonly globals: ReadonlyMap<number, string>;

  /** Globals are leaves of the tree, so they are renamed first. */
  constructor(readonly code: string, readonly scopes: Scopes) {
    this.globals = globalsIn(scopes);
    this.text = new MagicString(code);
    for (const start of this.globals.keys()) this.text.prependRight(start, CELL_PREFIX);
    this.hoisted.push(`${HOOKS}.aliasGlobals(${quote([...new Set(this.globals.values())])});`);
  }

  /** In `{ a }`, only the value is renamed. */
  property(node: acorn.Property | acorn.AssignmentProperty): void {
    const name = node.shorthand && this.globals.get(node.start);
    if (name) this.text.prependRight(node.start, `${name}: `);
  }

  typeOf({ operator, argument, start, end }: acorn.UnaryExpression): void {
    if (operator !== "typeof" || argument.type !== "Identifier") return;
    if (!this.globals.has(argument.start)) return;
    // It starts with a name, as a bracket could continue the line above.
    const before = `${HOOKS}.typeOf(${quote(argument.name)}, () => `;
    this.enclose(start, end, before, ")");
  }

  enclose(start: number, end: number, before: string, after: string): void {
    this.text.prependRight(start, before).appendLeft(end, after);
  }

  /** Keeps the line breaks of what it replaces. */
  replace(start: number, end: number, content: string): void {
    this.text.overwrite(start, end, content + this.code.slice(start, end).replace(/[^\n]/g, ""));
  }

  /** Where a statement ends, leaving out its semicolon. */
  endOf({ end }: acorn.Node): number {
    return this.code[end - 1] === ";" ? end - 1 : end;
  }

  loop({ body }: { body: acorn.Statement }): void {
    this.enclose(body.start, body.end, `{if (${HOOKS}_flag[0]) ${HOOKS}.poll();`, "}");
  }

  /** `const a = 1, { b } = c` becomes `void (a = 1, { b } = c)`, once the names are declared. */
  variables(node: acorn.VariableDeclaration, parent: acorn.AnyNode): void {
    const { kind, start, declarations } = node;
    const keywordEnd = start + kind.length;
    const variables = this.scopes.getDeclaredVariables(node as Parameters<Scopes["acquire"]>[0]);
    const names = quote(variables.map(({ name }) => name));
    if (kind === "var") this.hoisted.push(`${HOOKS}.declareVar(${names});`);
    if ("left" in parent && parent.left === node) return this.replace(start, keywordEnd, "");
    const declare = kind === "var" ? "" : `${HOOKS}.declare(${quote(kind)}, ${names}),`;
    this.replace(start, keywordEnd, `void (${declare}`);
    for (const { init, end } of declarations) {
      if (!init && kind === "let") this.text.appendLeft(end, " = undefined");
    }
    const inLoopHead = "init" in parent && parent.init === node;
    const end = this.endOf(node);
    this.text.appendLeft(end, inLoopHead || end < node.end ? ")" : ");");
  }

  /** The function is hoisted under another name, so that its own name always means the global. */
  function({ id }: acorn.FunctionDeclaration): void {
    this.text.prependRight(id.start, `${HOOKS}$`);
    this.hoisted.push(`${HOOKS}.declareFunction(${quote(id.name)}, ${HOOKS}$${id.name});`);
  }

  class({ id, start, end }: acorn.ClassDeclaration): void {
    const declare = `${HOOKS}.declare("let", ${quote([id.name])});`;
    this.enclose(start, end, `${declare} ${CELL_PREFIX}${id.name} = `, ";");
  }

  import(node: acorn.ImportDeclaration): void {
    const nameOf = (key: acorn.Identifier | acorn.Literal) => "name" in key ? key.name : key.value;
    const bindings = node.specifiers.map((specifier) => {
      const { name } = specifier.local;
      if (specifier.type === "ImportSpecifier") return [name, nameOf(specifier.imported)];
      return [name, specifier.type === "ImportDefaultSpecifier" ? "default" : null];
    });
    const attributes = node.attributes.map(({ key, value }) => [nameOf(key), value.value]);
    const from = quote(node.source.value);
    const options = { with: Object.fromEntries(attributes) };
    const module = `await ${HOOKS}.wait(${HOOKS}.import(${from}, ${quote(options)}))`;
    const call = `${HOOKS}.declareImports(${from}, ${module}, ${quote(bindings)});`;
    this.replace(node.start, node.end, call);
  }

  /** Returns the value of the expression that `node` ends with, in whichever branch is taken. */
  last(node: acorn.AnyNode | null | undefined): void {
    if (node?.type === "ExpressionStatement") {
      this.enclose(node.start, this.endOf(node), `return await ${HOOKS}.wait((`, "))");
    } else if (node?.type === "BlockStatement" || node?.type === "Program") {
      this.last(node.body.findLast(({ type }) => type !== "EmptyStatement"));
    } else if (node?.type === "IfStatement") {
      for (const branch of [node.consequent, node.alternate]) this.last(branch);
    } else if (node?.type === "TryStatement") {
      for (const branch of [node.block, node.handler?.body]) this.last(branch);
    }
  }
}

const isTopLevel = (path: acorn.Node[]) =>
  path.slice(1, -1).every(({ type }) => type === "ExportNamedDeclaration");
const isInFunction = (path: acorn.Node[]) =>
  path.some(({ type }) => /Function|StaticBlock/.test(type));

/** The body of the cell's function. Throws `CellSyntaxError`. */
function rewrite(source: string): string {
  const { code, program } = parseCell(source);
  const edit = new Rewriter(code, scopesOf(program));
  const loop = (node: { body: acorn.Statement }) => edit.loop(node);
  const notAModule = ({ start }: acorn.Node): never => {
    const { line } = acorn.getLineInfo(code, start);
    throw new CellSyntaxError("a cell is not a module: later cells see all its names", line);
  };
  ancestor(program, {
    ForStatement: loop,
    ForInStatement: loop,
    ForOfStatement: loop,
    WhileStatement: loop,
    DoWhileStatement: loop,
    Property: (node) => edit.property(node),
    ObjectPattern({ properties }) {
      for (const node of properties) if (node.type === "Property") edit.property(node);
    },
    UnaryExpression: (node) => edit.typeOf(node),
    AwaitExpression({ start, end }) {
      edit.text.update(start, start + "await".length, `await ${HOOKS}.wait(`).appendLeft(end, ")");
    },
    ImportExpression({ start }) {
      edit.text.prependRight(start, `${HOOKS}.`);
    },
    VariableDeclaration(node, _, path) {
      const isGlobal = node.kind === "var" ? !isInFunction(path) : isTopLevel(path);
      if (isGlobal && !node.kind.endsWith("using")) edit.variables(node, path.at(-2)!);
    },
    FunctionDeclaration(node, _, path) {
      if (node.id && isTopLevel(path)) edit.function(node);
    },
    ClassDeclaration(node, _, path) {
      if (node.id && isTopLevel(path)) edit.class(node);
    },
    ImportDeclaration: (node) => edit.import(node),
    // Code that is pasted from a module often begins with `export`.
    ExportNamedDeclaration(node) {
      if (node.source) notAModule(node);
      edit.replace(node.start, node.declaration?.start ?? node.end, ";");
    },
    ExportDefaultDeclaration(node) {
      const { declaration } = node;
      edit.replace(node.start, declaration.start, ";");
      if (declaration.type === "FunctionDeclaration" && declaration.id) edit.function(declaration);
      else if (declaration.type === "ClassDeclaration" && declaration.id) edit.class(declaration);
      else notAModule(node);
    },
    ExportAllDeclaration: notAModule,
  });
  edit.last(program);
  return `${edit.hoisted.join("")}${edit.text}`;
}

/**
 * Gives the source of an async function without arguments. A cell that does not parse throws a
 * `SyntaxError` from the line at fault, so that it is reported as any other error is.
 */
export function compileCell(source: string): string {
  try {
    return `async () => { "use strict"; ${rewrite(source)}\n}`;
  } catch (error) {
    if (!(error instanceof CellSyntaxError)) throw error;
    const linesAbove = "\n".repeat(error.line - 1);
    return `async () => {${linesAbove} throw new SyntaxError(${quote(error.message)}); }`;
  }
}
