/** BioC's XML, turned a document at a time into the shape of its JSON. */
import { SaxesParser } from "saxes";
import { MAX_WHOLE_LENGTH } from "../corpus/limits.ts";
import { lineError, refuser } from "../base/text.ts";
import type { Passage } from "../text/passage.ts";
import { biocPassage, parseDocument } from "./bioc.ts";
import type { Fields } from "./json_record.ts";
import { MentionFinder } from "./mentions.ts";
import type { ReaderOptions } from "./options.ts";
import type { PassageReader } from "./readers.ts";

const REPEATED_ELEMENTS = ["passage", "sentence", "annotation", "location", "relation"];
const TEXT_ELEMENTS = ["id", "offset", "text"];

export function biocXmlReader(source: string, options: ReaderOptions = {}): PassageReader {
  // It expands no entities but XML's own five, and fetches no DTD.
  const parser = new SaxesParser();
  const finder = new MentionFinder(source, options);
  const open: { fields: Fields; text: string }[] = [];
  const passages: Passage[] = [];
  let started = false;
  let documentStart = 0;

  function addText(text: string): void {
    if (open.length > 0) open.at(-1)!.text += text;
  }
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    throw lineError(
      source,
      parser.line,
      `this is not sound XML: ${message.replace(/^[\d:]+ /, "")}`,
    );
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 0 && name !== "collection" && name !== "document") {
      throw lineError(
        source,
        parser.line,
        `the only XML that we read is BioC, but this is <${name}>`,
      );
    }
    open.push({ fields: { ...attributes, line: parser.line }, text: "" });
  });
  parser.on("closetag", ({ name }) => {
    const { fields, text } = open.pop()!;
    const parent = open.at(-1)?.fields ?? {};
    if (name === "document") {
      const line = fields.line as number;
      passages.push(
        biocPassage(
          parseDocument({ passages: [], ...fields }, line, refuser(source, line)),
          finder,
        ),
      );
      documentStart = parser.position;
      if (open.length > 0) open.at(-1)!.text = "";
    } else if (name === "infon") ((parent.infons ??= {}) as Fields)[`${fields.key}`] = text.trim();
    else if (REPEATED_ELEMENTS.includes(name)) {
      ((parent[`${name}s`] ??= []) as Fields[]).push(fields);
    } else if (TEXT_ELEMENTS.includes(name)) parent[name] = name === "text" ? text : text.trim();
  });

  return {
    push(piece) {
      // XML forbids blank lines above its declaration, but they are harmless.
      if (!started) piece = piece.replace(/^(\s+)(<\?xml[^>]*>)/, "$2$1");
      started = true;
      parser.write(piece);
      if (parser.position - documentStart <= MAX_WHOLE_LENGTH) return passages.splice(0);
      throw lineError(source, parser.line, `a document has over ${MAX_WHOLE_LENGTH} characters`);
    },
    end() {
      parser.close();
      finder.end();
      return passages;
    },
  };
}
