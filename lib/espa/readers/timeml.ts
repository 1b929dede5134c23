/** TimeML: a document's words, and the events that are marked among them. */
import { SaxesParser } from "saxes";
import { lineError, quoted } from "../../base/text.ts";

export interface TimedEvent {
  /** The place of its first word. */
  readonly at: number;
  /** TimeML's own attributes, as in REPORTING, PAST, PERFECTIVE and POS. */
  readonly class: string;
  readonly tense: string;
  readonly aspect: string;
  readonly polarity: string;
}

export interface TimedText {
  /** Lower-cased words and punctuation marks. */
  readonly words: readonly string[];
  /** By `eiid`. */
  readonly events: ReadonlyMap<string, TimedEvent>;
}

const TOKEN = /[\p{L}\p{N}]+(?:[.,'-][\p{L}\p{N}]+)*|``|''|\S/gu;

export function parseTimeMl(xml: string, source: string): TimedText {
  const parser = new SaxesParser();
  const words: string[] = [];
  const mentions = new Map<string, Pick<TimedEvent, "at" | "class">>();
  const instances = new Map<string, Omit<TimedEvent, "at" | "class"> & { eventID: string }>();
  let place: "before" | "inside" | "after" = "before";
  function refuse(cause: string): never {
    throw lineError(source, parser.line, cause);
  }
  function addWords(text: string): void {
    if (place !== "inside") return;
    for (const [word] of text.normalize().toLowerCase().matchAll(TOKEN)) words.push(word);
  }

  parser.on(
    "error",
    ({ message }) => refuse(`this is not sound XML (${message.replace(/^[\d:]+ /, "")})`),
  );
  parser.on("text", addWords);
  parser.on("cdata", addWords);
  parser.on("opentag", ({ name, attributes }) => {
    const required = (key: string) => attributes[key] || refuse(`this <${name}> has no ${key}`);
    if (name === "TEXT" && place === "before") place = "inside";
    else if (name === "EVENT" && place === "inside") {
      const eid = required("eid");
      if (mentions.has(eid)) refuse(`a second event has the eid ${quoted(eid)}`);
      mentions.set(eid, { at: words.length, class: required("class") });
    } else if (name === "MAKEINSTANCE") {
      const { tense = "NONE", aspect = "NONE", polarity = "NONE" } = attributes;
      instances.set(required("eiid"), { eventID: required("eventID"), tense, aspect, polarity });
    }
  });
  parser.on("closetag", ({ name }) => {
    if (name === "TEXT") place = "after";
  });
  parser.write(xml).close();
  if (place === "before") {
    throw lineError(source, 1, "expected TimeML, but found no <TEXT> element");
  }

  const events = new Map<string, TimedEvent>();
  for (const [eiid, { eventID, ...instance }] of instances) {
    // An instance of an event outside <TEXT>, as in a headline, has no place among the words.
    const mention = mentions.get(eventID);
    if (mention) events.set(eiid, { ...mention, ...instance });
  }
  return { words, events };
}
