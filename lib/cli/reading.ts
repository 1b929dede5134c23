/** The flags that every command has for reading annotations. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { existsSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import { isStandardInput } from "../formats/input.ts";
import { COLUMN_ROLES, type Columns, FORMATS, type ReadOptions } from "../formats/options.ts";
import { parseRenaming } from "../formats/renaming.ts";
import { OFFSET_UNITS } from "../text/offsets.ts";

/** As commander gives them. */
export interface ReadingFlags
  extends Pick<ReadOptions, "from" | "columns" | "offsets" | "nested" | "repair"> {
  labels?: string;
  rename?: string[];
}

function parseColumns(text: string, earlier: Columns = {}): Columns {
  const entries = text.split(",").map((pair) => {
    const [, name, column] = /^\s*(\w+)\s*=\s*(.*\S)\s*$/.exec(pair) ?? [];
    const role = name === "text" ? "token" : COLUMN_ROLES.find((role) => role === name);
    if (role && !/^(0+|-\d+)$/.test(column)) return [role, /^\d+$/.test(column) ? +column : column];
    throw new InvalidArgumentError(
      "Expected token=N,tag=N, and perhaps sentence=N,document=N. N counts from 1, or is a name.",
    );
  });
  const columns = { ...earlier, ...Object.fromEntries(entries) };
  const values = Object.values(columns);
  if (new Set(values).size === values.length) return columns;
  throw new InvalidArgumentError("Expected a different column for each.");
}

/** `--rename a=b c=d FILE` has two renamings, and commander's own lists would take the file too. */
function repeatFlags(args: string[]): string[] {
  let flag: string | undefined;
  return args.flatMap((arg, i) => {
    if (["--rename", "--subtypes"].includes(args[i - 1])) {
      flag = args[i - 1];
      return arg;
    }
    if (!/^[^-].*=/.test(arg) || flag && existsSync(arg)) flag = undefined;
    return flag ? [flag, arg] : arg;
  });
}

export const READING_FLAGS: readonly string[] = [
  "--from",
  "--columns",
  "--labels",
  "--offsets",
  "--nested",
  "--rename",
  "--repair",
];

export function withReadingFlags(command: Command): Command {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(repeatFlags(args));
  return command.optionsGroup("Reading (needed only if an error asks for them):")
    .addOption(new Option("--from <format>", "the format; jsonl is any JSON").choices(FORMATS))
    .option(
      "--columns <token=N,tag=N>",
      "by number from 1, header's name or JSON key",
      parseColumns,
    )
    .option("--labels <a,b|file>", "the names of numbered tags, in order from 0")
    .addOption(new Option("--offsets <unit>", "what character offsets count").choices(OFFSET_UNITS))
    .addOption(
      new Option("--nested <rule>", "for entities that overlap or are broken up (default: refuse)")
        .choices(["refuse", "longest"]),
    )
    .option(
      "--rename <old=new>",
      "renames a type; give as many as you like",
      (spec, earlier: string[] = []) => [...earlier, spec],
    )
    .option("--repair", "mend or leave out faulty annotation, and count the repairs");
}

export function readOptionsOf(flags: ReadingFlags): ReadOptions {
  const { from, columns, labels, offsets, nested, repair, rename = [] } = flags;
  const listed = labels?.includes(",") && !existsSync(labels);
  return {
    from,
    columns,
    labels: listed ? labels!.split(",").map((name) => name.trim()) : labels,
    offsets,
    nested,
    repair,
    rename: parseRenaming(rename),
    onNote: (message) => console.error(`note: ${message}`),
    onWarning: (message) => console.error(`warning: ${message}`),
  };
}

export function requireOnePipe(paths: readonly string[]): void {
  if (paths.filter(isStandardInput).length < 2) return;
  throw new UserError("Cannot read standard input twice: only one file may be -");
}
