/** BioC's XML, turned a document at a time into the shape of its JSON. */
import { SaxesParser } from "saxes";
import { MAX_WHOLE_LENGTH } from "../corpus/limits.ts";
import { biocPassage } from "./bioc.ts";
import type { FileContext, Reader } from "./file.ts";
import type { Fields } from "./json_record.ts";
import { MentionFinder } from "./mentions.ts";

const REPEATED_ELEMENTS = ["passage", "sentence", "annotation", "location", "relation"];
const TEXT_ELEMENTS = ["id", "offset", "text"];

export function biocXmlReader(file: FileContext): Reader {
  // It expands no entities but XML's own five, and fetches no DTD.
  const parser = new SaxesParser();
  const refuse = (cause: string) => file.refuse(cause, parser.line);
  const finder = new MentionFinder(file);
  const open: { fields: Fields; text: string }[] = [];
  let started = false;
  let documentStart = 0;

  function addText(text: string): void {
    if (open.length > 0) open.at(-1)!.text += text;
  }
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    refuse(`this is not sound XML: ${message.replace(/^[\d:]+ /, "")}`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 0 && name !== "collection" && name !== "document") {
      refuse(`the only XML that we read is BioC, but this is <${name}>`);
    }
    open.push({ fields: { ...attributes, line: parser.line }, text: "" });
  });
  parser.on("closetag", ({ name }) => {
    const { fields, text } = open.pop()!;
    const parent = open.at(-1)?.fields ?? {};
    if (name === "document") {
      file.line = fields.line as number;
      file.add(biocPassage({ passages: [], ...fields }, finder));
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
      parser.write(started ? piece : piece.replace(/^(\s+)(<\?xml[^>]*>)/, "$2$1"));
      started = true;
      if (parser.position - documentStart <= MAX_WHOLE_LENGTH) return;
      refuse(`a document has over ${MAX_WHOLE_LENGTH} characters`);
    },
    end() {
      parser.close();
      finder.end();
    },
  };
}
