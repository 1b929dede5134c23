/** The manual's tables of options, which are each command's `--help` laid out as Markdown. */
import { markdownTable } from "markdown-table";
import { asText } from "../base/markdown.ts";
import { outputOfDeno } from "./notebooks/deno.ts";
import { INSTALLED } from "./tasks.ts";

/** The tasks that the manual describes, in its order. The others only build and test the project. */
const COMMANDS = [
  ...INSTALLED,
  "reproduce",
  "tables",
  "lab",
  "notebooks",
  "site",
  "handout",
  "grade",
  "bench",
  "vectors",
  "biomedical",
];

/** A heading of `--help`, such as "Options:", and the terms under it with their descriptions. */
interface Group {
  heading: string;
  entries: string[][];
}

const isReading = ({ heading }: Group) => heading.startsWith("Reading");

/** An entry is indented by two spaces, and goes on in lines that are indented further. */
function groupOf(paragraph: string): Group {
  const [heading, ...lines] = paragraph.replace(/\n {3,}/g, " ").split("\n");
  const entries = lines.map((line) => line.trim().split(/ {2,}/));
  return { heading, entries: entries.filter(([term]) => term !== "-h, --help") };
}

function tableOf({ heading, entries }: Group): string {
  const rows = entries.map(([term, description]) => [
    `\`${term.replaceAll("|", "\\|")}\``,
    asText(description).replace(/--[a-z][a-z-]*/g, "`$&`"),
  ]);
  return markdownTable([[heading.replace(/:$/, ""), "Meaning"], ...rows], { align: "l" });
}

function writeTables(): string {
  let reading: Group | undefined;
  const sections = COMMANDS.flatMap((command) => {
    const help = outputOfDeno(`get the help of ${command}`, ["task", "--quiet", command, "--help"]);
    const [example, , description, ...paragraphs] = help.trim().split("\n\n");
    const groups = paragraphs.map(groupOf).filter(({ entries }) => entries.length > 0);
    reading ??= groups.find(isReading);
    return [
      `## ${command}`,
      description.replaceAll("\n", " "),
      `\`\`\`sh\n${example.replace("Example: ", "")}\n\`\`\``,
      ...groups.filter((group) => !isReading(group)).map(tableOf),
      ...groups.some(isReading) ? ["It also takes [the reading options](#reading-options)."] : [],
    ];
  });
  const shared = tableOf({ ...reading!, heading: "Options" });
  return `${[...sections, "## Reading options", shared].join("\n\n")}\n`;
}

let tables: string | undefined;

/** A section for each command, and one for the options that all readers of files share. */
export function optionTables(): string {
  return tables ??= writeTables();
}
