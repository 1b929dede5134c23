/** TimeML: a document's words, and the events that are marked among them. */
import { DOMParser, type Element, type Node, ParseError } from "@xmldom/xmldom";
import { lineError, quoted } from "../../corpus/text.ts";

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

function parseXml(xml: string, source: string) {
  let cause = "";
  function onError(_level: string, message: string): never {
    throw new Error(cause ||= message.split("\n")[0]);
  }
  try {
    return new DOMParser({ onError }).parseFromString(xml, "text/xml");
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw lineError(source, error.locator?.lineNumber || 1, `this is not sound XML (${cause})`);
  }
}

export function parseTimeMl(xml: string, source: string): TimedText {
  const document = parseXml(xml, source), [text] = document.getElementsByTagName("TEXT");
  if (!text) throw lineError(source, 1, "expected TimeML, but found no <TEXT> element");
  function attribute(element: Element, name: string): string {
    const value = element.getAttribute(name);
    if (value) return value;
    throw lineError(source, element.lineNumber!, `this <${element.tagName}> has no ${name}`);
  }

  const words: string[] = [], mentions = new Map<string, { at: number; class: string }>();
  (function read(node: Node): void {
    if (node.nodeName === "EVENT") {
      const event = node as Element, eid = attribute(event, "eid");
      if (mentions.has(eid)) {
        throw lineError(source, event.lineNumber!, `a second event has the eid ${quoted(eid)}`);
      }
      mentions.set(eid, { at: words.length, class: attribute(event, "class") });
    }
    if (node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE) {
      const content = node.nodeValue!.normalize().toLowerCase();
      for (const [word] of content.matchAll(TOKEN)) words.push(word);
    }
    for (let child = node.firstChild; child; child = child.nextSibling) read(child);
  })(text);

  const events = new Map<string, TimedEvent>();
  for (const instance of document.getElementsByTagName("MAKEINSTANCE")) {
    const mention = mentions.get(attribute(instance, "eventID"));
    // An instance of an event outside <TEXT>, as in a headline, has no place among the words.
    if (!mention) continue;
    const [tense, aspect, polarity] = ["tense", "aspect", "polarity"]
      .map((name) => instance.getAttribute(name) ?? "NONE");
    events.set(attribute(instance, "eiid"), { ...mention, tense, aspect, polarity });
  }
  return { words, events };
}
