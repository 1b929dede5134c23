/** Label Studio: its JSON and JSON-MIN exports, and the predictions that it imports. */
import { escapeUTF8 } from "entities/escape";
import { z } from "zod";
import type { Carried, Passage } from "../text/passage.ts";
import { confidencesOf, entitiesOf, textPassage } from "./character_spans.ts";
import type { MarkedDocument } from "./documents.ts";
import type { FileContext } from "./file.ts";
import { confidence, type Fields, isObject, offset, parsed } from "./json_record.ts";
import type { MentionFinder } from "./mentions.ts";

const Region = z.object({
  start: offset,
  end: offset,
  text: z.string().nullish(),
  labels: z.array(z.string()),
  confidence,
});
const REGIONS = {
  schema: z.array(Region),
  expected: 'regions such as {"start": 0, "end": 4, "labels": ["gene"]}',
};

/** The names in the labelling interface of Label Studio's template for named entities. */
const TEMPLATE = { from_name: "label", to_name: "text" };

/** What JSON-MIN adds to a task's data. */
const ABOUT_ANNOTATION = /^(id|annotator|annotation_id|created_at|updated_at|lead_time|agreement)$/;

/** A task may hold both. `columns.tag` can name either, in place of a control. */
const LAYERS = ["annotations", "predictions"] as const;

const objectsIn = (value: unknown): Fields[] => Array.isArray(value) ? value.filter(isObject) : [];
const isPlaced = (value: unknown) => isObject(value) && "start" in value;
const isRegion = (value: unknown) => isObject(value) && "labels" in value && "start" in value;
const timeOf = (answer: Fields) => `${answer.updated_at ?? answer.created_at ?? ""}`;

/** One annotator's or model's work on a task. */
interface Answer {
  readonly results: readonly Fields[];
  /** The kinds of its results that mark no stretch of text, such as `relation` and `choices`. */
  readonly others?: readonly unknown[];
  readonly groundTruth?: boolean;
  readonly time: string;
}

export interface Task {
  /** Shared by the records of one task, in an export with a record for each annotation. */
  readonly key?: string;
  readonly id: unknown;
  readonly data: Fields;
  readonly meta?: unknown;
  readonly annotations?: Answer[];
  readonly predictions: readonly Answer[];
  /** Whether an annotator has seen it and pressed Skip. */
  readonly skipped?: boolean;
}

function fromExport(record: Fields, data: Fields): Task {
  const isSkip = (answer: Fields) => answer.was_cancelled || answer.skipped;
  const answers = (list: unknown) =>
    objectsIn(list).filter((answer) => !isSkip(answer)).map((answer) => ({
      results: objectsIn(answer.result).filter(({ value }) => isPlaced(value)),
      others: objectsIn(answer.result).filter(({ value }) => !isPlaced(value)).map(({ type }) =>
        type
      ),
      groundTruth: answer.ground_truth === true,
      time: timeOf(answer),
    }));
  const annotations = record.annotations ?? record.completions;
  return {
    id: record.id,
    data,
    meta: record.meta,
    annotations: annotations === undefined ? undefined : answers(annotations),
    predictions: answers(record.predictions),
    skipped: objectsIn(annotations).some(isSkip),
  };
}

/** JSON-MIN has a record for each annotation, with the regions under their control's name. */
function fromMinimal(record: Fields): Task | undefined {
  const controls = Object.keys(record).filter((key) =>
    Array.isArray(record[key]) && record[key].some(isRegion)
  );
  if (controls.length === 0 && !("annotation_id" in record && "lead_time" in record)) return;
  const results = controls.flatMap((name) =>
    objectsIn(record[name]).map((value) => ({ from_name: name, value }))
  );
  const isData = (key: string) => !ABOUT_ANNOTATION.test(key) && !controls.includes(key);
  const data = Object.fromEntries(Object.entries(record).filter(([key]) => isData(key)));
  // A control that an annotator did not use is missing in JSON, and empty in CSV.
  const texts = Object.values(data).filter((value) => value && typeof value === "string");
  const answer = { results, time: timeOf(record) };
  return {
    key: record.id == null ? undefined : JSON.stringify([record.id, texts[0]]),
    id: record.id,
    data,
    annotations: controls.length > 0 || record.annotation_id ? [answer] : [],
    predictions: [],
  };
}

/** Undefined if the record is not Label Studio's. */
export function taskOf(record: Fields): Task | undefined {
  return isObject(record.data) && !("text" in record || "tokens" in record)
    ? fromExport(record, record.data)
    : fromMinimal(record);
}

function findText({ data }: Task, names: readonly unknown[], file: FileContext): string {
  const keys = Object.keys(data).filter((key) => typeof data[key] === "string");
  const others = keys.filter((key) => !/^(document|id)$|_id$/.test(key));
  const key = names.map((name) => keys.find((key) => key.toLowerCase() === `${name}`.toLowerCase()))
    .find(Boolean) ?? (others.length === 1 && !("text" in data) ? others[0] : undefined);
  if (key !== undefined) return data[key] as string;
  return file.refuse(
    `the task's data has no "text"; name one of its keys with --columns token=KEY`,
  );
}

/** Empty if nobody annotated the task. */
export function readTask(task: Task, finder: MentionFinder): Passage[] {
  const { file } = finder;
  const { columns, repair, shared, onLayer, onSkipped } = file.options;
  file.choose("is read as Label Studio's tasks");
  // A model's guesses are not taken for an annotator's, if the file has a place for those.
  const layer = LAYERS.find((name) => name === columns?.tag);
  const answers = layer ? task[layer] ?? [] : task.annotations ?? task.predictions;
  for (const column of LAYERS) if (task[column]?.length) onLayer?.({ column });
  const result = [...answers, ...task.predictions].flatMap(({ results }) => results)
    .find(({ value }) => isRegion(value));
  const control = {
    from_name: `${result?.from_name ?? TEMPLATE.from_name}`,
    to_name: `${result?.to_name ?? TEMPLATE.to_name}`,
  };
  const text = findText(task, [columns?.token, control.to_name, "text"], file);

  function mentionsOf({ results }: Answer) {
    // Predictions may come from us, under another name than the file that they are scored against.
    const name = layer || shared && !task.annotations ? undefined : columns?.tag;
    const values = results
      .filter(({ from_name }) => typeof name !== "string" || from_name === name)
      .map(({ value, score }) => ({ ...value as Fields, confidence: score })).filter(isRegion);
    const times = results.length - values.length;
    file.count("regions left out, of other controls or with no labels", { times });
    const spans = parsed("result", values, REGIONS, file).flatMap((region) => {
      const span = {
        fragments: [region],
        text: region.text ?? undefined,
        confidence: region.confidence,
      };
      return region.labels.map((type) => ({ ...span, type }));
    });
    return finder.find(text, spans);
  }

  function findMentions() {
    if (!task.annotations) file.choose("has no annotations, so its predictions are read");
    const truths = answers.filter(({ groundTruth }) => groundTruth);
    const trusted = truths.length > 0 ? truths : answers;
    const all = trusted.toSorted((a, b) => a.time.localeCompare(b.time)).map(mentionsOf);
    if (new Set(all.map(entitiesOf)).size > 1) {
      if (!repair) {
        file.refuse(
          `task ${
            task.id ?? ""
          } has ${all.length} annotations that differ; mark one as the ground ` +
            "truth and export JSON, or take the latest with --repair",
        );
      }
      file.count("tasks read by the latest of their annotations");
    }
    return all.at(-1);
  }

  if (file.tagged && answers.length === 0) {
    file.count("skipped or unannotated tasks left out");
    if (task.skipped) onSkipped?.(text);
    return [];
  }
  const { id, data, meta } = task;
  const name = data.document === text ? id : data.document ?? id;
  const carried: Carried = { format: "label-studio", task: { id, data, meta }, control };
  const mentions = file.tagged ? findMentions() : [];
  const others = answers.flatMap(({ others = [] }) => others);
  const relations = others.filter((kind) => kind === "relation").length;
  return [{
    ...textPassage(file, text, mentions),
    confidences: confidencesOf(mentions),
    fields: { id, ...data },
    id: name?.toString(),
    carried,
    unread: { relations, "other answers": others.length - relations },
  }];
}

/** A task with the entities as one prediction. */
function predictedTask({ id, text, entities, fields, carried }: MarkedDocument) {
  const scores = entities.flatMap(({ confidence }) => confidence ?? []);
  const result = entities.map(({ start, end, type, text, confidence }, e) => ({
    id: `e${e + 1}`,
    ...carried?.control ?? TEMPLATE,
    type: "labels",
    value: { start, end, text, labels: [type] },
    score: confidence,
  }));
  // The least certain tasks are the first to check, and Label Studio can sort by this.
  const score = scores.length > 0 ? scores.reduce((a, b) => Math.min(a, b)) : undefined;
  const { tokens: _, sentence_starts: __, ...others } = fields ?? {};
  return {
    ...carried?.task ?? { data: { ...others, text, document: id } },
    predictions: [{ model_version: "partial-ner", score, result }],
  };
}

export const formatTask = (document: MarkedDocument): string =>
  JSON.stringify(predictedTask(document));

/** A task that awaits its answer. With an empty list of annotations, `readTask` leaves it out. */
export const formatOpenTask = (document: MarkedDocument): string =>
  JSON.stringify({ ...predictedTask(document), annotations: [] });

/** The labelling interface for tasks of ours. `labels` has, by type, the name that tasks give it. */
export function labellingConfig(labels: ReadonlyMap<string, string>): string {
  const names = Array.from(labels.values(), escapeUTF8);
  const { from_name, to_name } = TEMPLATE;
  return [
    "<View>",
    `  <Header value="Mark every mention of: ${names.join(", ")}"/>`,
    `  <Labels name="${from_name}" toName="${to_name}">`,
    ...names.map((name) => `    <Label value="${name}"/>`),
    "  </Labels>",
    `  <Text name="${to_name}" value="$text"/>`,
    "</View>\n",
  ].join("\n");
}
