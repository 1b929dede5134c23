/** Files as researchers have them: each gives the right sentences, or a refusal with the remedy. */
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { findFormat } from "../../lib/formats/detect.ts";
import { readSentences } from "../../lib/formats/read.ts";
import { openSource } from "../../lib/formats/source.ts";
import { testWithPermissions } from "../support.ts";
import { type Case, type Files, firstOf, json, save, shown, testCases } from "./support.ts";

const conllu = (...words: [string, string][]) =>
  words.map(([form, misc], i) => `${i + 1}\t${form}\t_\tX\t_\t_\t0\tdep\t_\t${misc}\n`).join("");
const ANA = "[Ana]PER waits", TWO = "[Ana]PER waits | [Bo]PER";
const text = "Ana waits", ana = [0, 3, "PER"];
const GERMEVAL = {
  "a.tsv": "#\thttp://example.org\t[2009]\n1\tUni\tB-ORG\tO\n2\tUlm\tI-ORG\tB-LOC\n",
};
const NUMBERED = json({ tokens: ["Ana", "waits"], ner_tags: [1, 0] });

const TABLES: Case[] = [
  [
    "ids under a header",
    { "a.tsv": "sentence_id\twords\tlabels\n0\tAna\tB-PER\n0\twaits\tO\n1\tBo\tB-PER\n" },
    TWO,
    { said: /token=2,tag=3,sentence=1/ },
  ],
  ["ids alone", { "a.tsv": "0\tAna\tB-PER\n0\twaits\tO\n1\tBo\tB-PER\n" }, TWO],
  [
    "ids that are not numbers",
    { "a.tsv": "s-17\tAna\tB-PER\ns-17\twaits\tO\ns-4\tBo\tB-PER\n" },
    TWO,
  ],
  ["ids that are words", { "a.tsv": "train\tAna\tB-PER\ntrain\twaits\tO\ntest\tBo\tB-PER\n" }, TWO],
  ["an id for each word", { "a.tsv": "w1\tAna\tB-PER\nw2\twaits\tO\n\nw3\tBo\tB-PER\n" }, TWO],
  [
    "ids and no words",
    { "a.csv": "sentence_id,tag\n1,B-PER\n1,O\n2,O\n" },
    /no column holds the tokens/,
  ],
  ["one word again and again", { "a": "ha UH O\n".repeat(6) }, "ha ha ha ha ha ha"],
  ["no sentence breaks", { "a.csv": "a,O\nb,O\n".repeat(101) }, "a b ".repeat(101).trim(), {
    said: /one sentence of 202/,
  }],
  ["a sentence and its tags in each row", {
    "a.csv": "text,labels\nAna waits,B-PER O\nBo,B-PER\nit is so,O O O",
  }, `${TWO} | it is so`],
  ["a text that starts with a space", {
    "a.csv": "id,text,label\n1, Ana waits,\"[(1, 4, 'PER')]\"\n",
  }, ANA],
  ["a sentence on each line", { "a.iob": "Ana|NNP|B-PER waits|VBZ|O\n" }, /line 1: /],
  ["ids last", { "a.csv": "Ana,B-PER,1\nwaits,O,1\nBo,B-PER,2\n" }, TWO],
  ["an id on a first row", {
    "a.tsv": "Sentence: 1\tAna\tB-PER\n\twaits\tO\nSentence: 2\tBo\tB-PER\n",
  }, TWO],
  [
    "an empty row among ids",
    { "a.csv": "sent,word,tag\n1,Ana,B-PER\n,,\n1,waits,O\n2,Bo,B-PER\n" },
    TWO,
  ],
  [
    "a data frame's index",
    { "a.tsv": "\tword\ttag\n0\tAna\tB-PER\n1\twaits\tO\n\n2\tBo\tB-PER\n" },
    TWO,
  ],
  ["an index with gaps", { "a.tsv": "17\tAna\tB-PER\n18\twaits\tO\n\n40\tBo\tB-PER\n" }, TWO],
  [
    "a first sentence of one word",
    { "a.tsv": "1\tBo\tB-PER\n\n1\tAna\tB-PER\n2\twaits\tO\n" },
    `[Bo]PER | ${ANA}`,
  ],
  [
    "numbers as the first tokens",
    { "a": "1 CD O\n2 CD O\n\nAna NNP B-PER\nwaits VBZ O\n" },
    `1 2 | ${ANA}`,
  ],
  ["the sentence beside each word", {
    "a.csv": "text,word,tag\nAna waits,Ana,B-PER\nAna waits,waits,O\nBo,Bo,B-PER\n",
  }, TWO],
  [
    "two tag columns",
    GERMEVAL,
    /line 2: .*"Uni B-ORG" with --columns tag=3, or "Uni O" with --columns tag=4/,
  ],
  ["the outer column", GERMEVAL, "[Uni Ulm]ORG", { columns: { tag: 3 } }],
  ["the inner column", GERMEVAL, "Uni [Ulm]LOC", { columns: { token: 2, tag: 4 } }],
  ["a column that is not there", GERMEVAL, /tag=9, but the file has 4 columns/, {
    columns: { tag: 9 },
  }],
  [
    "an inner column that starts late",
    { "a": "x O O\n\n".repeat(99) + "Ulm B-ORG B-LOC" },
    /line 199: 2 columns/,
  ],
  ["chunks after the entities", { "a": "Ana B-PER B-NP\nwaits O B-VP\n" }, ANA],
  ["columns by name", { "a.csv": "Nr;Wort;Gold;System\n1;Ana;B-PER;O\n2;waits;O;B-X\n" }, ANA, {
    columns: { token: "wort", tag: "Gold" },
  }],
  ["a header in other words", { "a.csv": "Wort;Klasse\nAna;B-PER\nwaits;O\n" }, ANA, {
    said: /header "Wort Klasse"/,
  }],
  [
    "a first tag with no prefix",
    { "a.tsv": "Ana\tPER\nBo\tB-PER\nwaits\tO\n" },
    /line 1: unknown tag "PER"/,
  ],
  [
    "a first word with no tag",
    { "a.tsv": "Ana\nBo\tB-PER\nwaits\tO\n" },
    /line 1: expected a token and a tag/,
  ],
  ["a title", { "a.tsv": "Our own corpus\n\nAna\tB-PER\nwaits\tO\n" }, ANA, {
    said: /title on line 1/,
  }],
  ["Excel's first line", { "a.csv": "sep=;\nToken;Entity\nAna;B-PER\nwaits;O\n" }, ANA],
  ["joined files", { "a.csv": "Token,Tag\nAna,B-PER\nwaits,O\n\uFEFFToken,Tag\nBo,B-PER\n" }, TWO],
  ["commas under another name", { "a.tsv": 'Ana, B-PER\n",", O\n' }, "[Ana]PER ,"],
  [
    "an unclosed quote",
    { "a.csv": 'Ana,B-PER\n",O\nwaits,O\n' },
    /line 2: .*quote is never closed/,
  ],
  ["two stray quotes", { "a.csv": 'Ana,B-PER\n",O\nwaits,O\n",O\n' }, /line 2: .*line break/],
  [
    "a lost token",
    { "a.csv": "s,word,tag\n1,Ana,B-PER\n1,,O\n" },
    "[Ana]PER",
    { said: /empty tokens left out: 1, the first on line 3/ },
  ],
  [
    "a space in a token after its tag",
    { "a": "O in\nB-LOC New York\nO now\n" },
    /line 2: found 3 columns/,
  ],
  ["parts of speech alone", { "a": "The DT\ncat NN\n" }, /neither CoNLL/],
  [
    "IO",
    { "a": "Ana\tperson-actor\nRuiz\tperson-actor\nvisits\tO\n" },
    "[Ana Ruiz]person-actor visits",
    { said: /IO/ },
  ],
  ["IO renamed alike", { "a": "Ana\tactor\nLima\tcity\nwaits\tO\n" }, "[Ana]X [Lima]X waits", {
    rename: { actor: "X", city: "X" },
  }],
  ["no types", { "a": "lung B\ncancer I\nkills O\n" }, "[lung cancer]Disease kills", {
    rename: { entity: "Disease" },
  }],
  [
    "two spellings",
    { "a": "Ana B-PER\nBo B\nwaits O\n" },
    /line 2: unknown tag "B".*"B-PER", as on line 1/,
  ],
  ["underscores, repaired", { "a": "Ana B_PER\nwaits o\n" }, ANA, {
    repair: true,
    said: /respelt: 2/,
  }],
  ["joined tags", { "a": "Uni B-ORG\nUlm I-ORG|B-LOC\n" }, /line 2: .*--nested longest/],
  ["the outer of joined tags", { "a": "Uni B-ORG\nUlm I-ORG|B-LOC\n" }, "[Uni Ulm]ORG", {
    nested: "longest",
  }],
  ["a cut entity", { "a": "Río B-LOC\n\nTinto I-LOC\n" }, /line 1: .*--repair/],
  ["a cut entity, repaired", { "a": "Río B-LOC\n\nTinto I-LOC\n" }, "[Río]LOC | [Tinto]LOC", {
    repair: true,
    said: /repaired: 1,/,
  }],
  ["numbered tags", { "a.tsv": "Ana\t1\nwaits\t0\n" }, /line 1: .*--labels/],
  ["numbered tags, named", { "a.csv": "word,label\nAna,1\nwaits,0\n" }, ANA, {
    labels: ["O", "B-PER"],
  }],
  ["types that differ in case", { "a": "Ana B-PER\nBo B-per\n" }, "[Ana]PER [Bo]per", {
    said: /"PER" and "per"/,
  }],
  ["CoNLL-U", {
    "a": "# newdoc id = 7\n" +
      conllu(["Ana", "SpaceAfter=No|name=B-PER"], ["waits", "Lemma=B-cell"]),
  }, ANA],
  [
    "CoNLL-U with a key of its own",
    { "a.conllu": conllu(["Ana", "Ent=B-PER"], ["waits", "_"]) },
    ANA,
    { said: /tag=Ent/ },
  ],
  [
    "CoNLL-U with two keys",
    { "a.conllu": conllu(["Ana", "NE=B-PER|Chunk=B-NP"]) },
    /tag=NE, or .*tag=Chunk/,
  ],
  ["CoNLL-U by key", { "a.conllu": conllu(["Ana", "NE=B-PER|Chunk=B-NP"]) }, "[Ana]NP", {
    columns: { tag: "Chunk" },
  }],
  [
    "CoNLL-U with no entities",
    { "a.conllu": conllu(["Ana", "SpaceAfter=No"]) },
    /no word has a tag/,
  ],
  [
    "CoNLL-U Plus",
    { "a.conllup": "# global.columns = ID FORM X:NE\n1\tAna\tB-PER\n2\twaits\t*\n" },
    ANA,
  ],
  [
    "other columns named for CoNLL-U",
    { "a.conllu": "# id = 1\n1\tAna\tB-PER\n2\twaits\tO\n" },
    ANA,
  ],
];

const EMOJI = { text: "😀 Ana visits Lima today", labels: [[3, 6, "PER"], [14, 18, "LOC"]] };
const LIMA = "😀 [Ana]PER visits [Lima]LOC today";
const BYTES = json({ text: "Él vio a Ana ayer", label: [[10, 13, "PER"]] });
const region = { start: 0, end: 3, text: "Ana", labels: ["PER"] };
const answer = (...values: unknown[]) => ({
  result: values.map((value) => ({ type: "labels", value })),
});
const TWO_ANSWERS = json({
  id: 4,
  data: { text },
  annotations: [{ ...answer(region), updated_at: "2024" }, { ...answer(), updated_at: "2023" }],
});

const RECORDS: Case[] = [
  [
    "UTF-16 offsets",
    json(EMOJI),
    /line 1: .*"Ana" with --offsets utf16, and "na " with --offsets codepoints/,
  ],
  ["UTF-16 offsets, stated", json(EMOJI), LIMA, { offsets: "utf16" }],
  ["byte offsets", BYTES, /--offsets bytes/],
  ["byte offsets, stated", BYTES, "Él vio a [Ana]PER ayer", { offsets: "bytes" }],
  [
    "byte offsets past the end",
    json({ text: "北京很大", label: [[0, 6, "LOC"]] }),
    /--offsets bytes/,
  ],
  [
    "offsets that are not repaired away",
    json({ text: "北京很大", label: [[0, 6, "LOC"]] }),
    /--offsets bytes/,
    { repair: true },
  ],
  [
    "the wrong unit, stated",
    json({ ...EMOJI, labels: [[2, 5, "X"]] }),
    "😀 [An]X a visits Lima today",
    { offsets: "utf16", said: /seem to count code points/ },
  ],
  [
    "one odd span among many",
    json(...Array(5).fill({ ...EMOJI, labels: [[2, 5, "X"]] }), {
      text: "😀 Zab 1",
      labels: [[3, 6, "X"]],
    }),
    "😀 [Ana]X visits Lima today | ".repeat(5) + "😀 Z [ab]X 1",
    { said: /words cut by a span: 1/ },
  ],
  [
    "accents that came apart",
    json({ text: "Sa\u0303o Paulo waits", label: [[0, 9, "LOC"]] }),
    "[Sa\u0303o Paulo]LOC waits",
  ],
  [
    "rejected records",
    json({ text: "No", spans: [], answer: "reject" }, { text, spans: [ana] }, {
      text: "Eh",
      answer: "ignore",
    }),
    ANA,
    { said: /records left out: 2/ },
  ],
  [
    "rejected spans",
    json({ text, spans: [ana, { start: 0, end: 9, label: "X", answer: "reject" }] }),
    ANA,
    { said: /spans left out: 1/ },
  ],
  ["an empty key beside a full one", json({ text, entities: [], label: [ana] }), ANA],
  [
    "two keys that agree",
    json({ text, spans: [{ start: 0, end: 3, type: "PER" }], label: [ana] }),
    ANA,
  ],
  [
    "two keys that differ",
    json({ text, spans: [[4, 9, "X"]], label: [ana] }),
    /"spans" and "label" mark different.*tag=label/,
  ],
  ["the key that is meant", json({ text, spans: [[4, 9, "X"]], label: [ana] }), ANA, {
    columns: { tag: "label" },
  }],
  [
    "our output, edited in doccano",
    json({ text, tokens: ["Ana", "waits"], tags: ["O", "O"], spans: [], label: [ana] }),
    ANA,
  ],
  [
    "what version 0.1 wrote",
    json({
      text,
      label: [[4, 9, "X"]],
      tokens: ["Ana", "waits"],
      tags: ["B-PER", "O"],
      spans: [{ start: 0, end: 3, type: "PER", text: "Ana" }],
    }),
    ANA,
    { said: /not "label"/ },
  ],
  [
    "two lists of tags",
    json({ tokens: ["Ana"], tags: ["B-X"], ner_tags: ["B-PER"] }),
    /"tags" and "ner_tags" mark different/,
  ],
  ["a class beside the spans", json({ text, label: ["news"], entities: [ana] }), ANA],
  [
    "a span out of its list",
    json({ text, label: [ana] }, { text, label: ana }),
    /line 2: "label" must be a list of spans/,
  ],
  ["tokens as the text", json({ text: ["Ana", "waits"], labels: ["B-PER", "O"] }), ANA],
  [
    "too few labels",
    json({ text, tokens: ["Ana", "waits"], labels: ["O"] }),
    /2 tokens but 1 tags/,
  ],
  [
    "units that fit equally",
    json({ text: "😀😀😀😀 Ana met", label: [[9, 12, "X"]] }),
    "😀 😀 😀 😀 Ana [met]X",
    { said: /"Ana" with --offsets utf16/ },
  ],
  [
    "a class and no spans",
    json({ text, spans: [ana] }, { text: "Go", label: "PER" }),
    `${ANA} | Go`,
  ],
  ["a control that is not there", json({ data: { text }, annotations: [answer(region)] }), text, {
    columns: { tag: "x" },
    said: /regions left out.*: 1,/,
  }],
  ["keys of its own", json({ body: text, found: [ana] }), ANA, {
    columns: { token: "body", tag: "found" },
  }],
  ["numbers", NUMBERED, /line 1: .*--labels/],
  ["numbers, named", NUMBERED, ANA, { labels: ["O", "B-PER", "I-PER"] }],
  ["too few names", NUMBERED, /0 to 0, but here is 1/, { labels: ["O"] }],
  ["zeros alone", json({ tokens: ["a"], ner_tags: [0] }), /--labels/, { repair: true }],
  ["offsets as text", json({ text, label: [["0", "3", " PER "]] }), ANA],
  ["an edited array", {
    "a.json": `// ours\n[\n{"text": "${text}", "n": NaN, "label": [[0, 3, "PER"],],},\n]`,
  }, ANA],
  ["an array cut short", { "a.json": `[\n{"text": "a", "label": []},\n` }, /never closed/],
  ["a fault deep in an array", {
    "a.json": JSON.stringify([{ text, label: [] }, { text, label: [[0, 99, "X"]] }], null, 1),
  }, /line 6: /],
  [
    "spaCy's Doc",
    json({
      text: "😀 Ana\nBo",
      ents: [{ start: 2, end: 5, label: "PER" }],
      sents: [{ start: 0, end: 6 }, { start: 6, end: 8 }],
      tokens: [[0, 1], [2, 5], [5, 6], [6, 8]].map(([start, end], id) => ({
        id,
        start,
        end,
        tag: "X",
      })),
      spans: { sc: [] },
    }),
    "😀 [Ana]PER | Bo",
  ],
  [
    "escaped tokens",
    json({
      text: '("Ana")',
      tokens: ["-LRB-", "``", "ana", "''", "-RRB-"],
      spans: [[2, 5, "PER"]],
    }),
    "-LRB- `` [ana]PER '' -RRB-",
  ],
  [
    "a span within a token, repaired",
    json({ text: "Ana's", tokens: ["Ana's"], spans: [ana] }),
    "[Ana]PER 's",
    { repair: true },
  ],
  [
    "tasks that nobody did",
    json(
      { data: { text: "No" }, annotations: [], predictions: [answer()] },
      { data: { text: "Eh" }, annotations: [{ ...answer(), was_cancelled: true }] },
      { data: { body: text }, annotations: [answer(region, { choices: ["news"] })] },
    ),
    ANA,
    { said: /tasks left out: 2/ },
  ],
  ["annotators who differ", TWO_ANSWERS, /task 4 has 2 annotations that differ/],
  ["the latest annotator", TWO_ANSWERS, ANA, { repair: true }],
  [
    "JSON-MIN",
    json({ text: "Go", annotation_id: 1, lead_time: 2 }, {
      text: "No",
      annotation_id: null,
      lead_time: null,
    }, { text, label: [region] }),
    `Go | ${ANA}`,
  ],
];

const NESTED = {
  "a.txt":
    "1|t|Lung cancer gene\n1|a|It acts.\n1\t0\t4\tLung\tOrgan\t-\n1\t0\t11\tLung cancer\tDisease\tD1\n",
};
const BROKEN = { "a.ann": "T1\tDisease 0 4;14 20\tlung cancer\n", "a.txt": "lung and skin cancer" };
const bioc = (passages: string) => ({
  "a.xml": `<collection><document><id>1</id>${passages}</document></collection>`,
});
const mention = (offset: number) =>
  `<annotation><infon key="type">PER</infon><location offset="${offset}" length="3"/><text>Ana</text></annotation>`;
const ANN = "T1\tPER 0 3\tAna\nA1\tSure T1\n#1\tAnnotatorNotes T1\tsure\n";

const DOCUMENTS: Case[] = [
  [
    "nested entities",
    NESTED,
    /line 3: "Lung cancer" \(Disease\) overlaps "Lung" \(Organ\).*--nested longest/,
  ],
  ["the longest", NESTED, "[Lung cancer]Disease gene | It acts .", {
    nested: "longest",
    said: /left out: 1,/,
  }],
  ["a broken-up entity", BROKEN, /a\.ann, line 1: "lung cancer" .*--nested longest/],
  ["a broken-up entity, joined", BROKEN, "[lung and skin cancer]Disease", {
    nested: "longest",
    said: /joined.*: 1,/,
  }],
  [
    "an entity over a line break",
    { "a.txt": "Ana\nRuiz", "a.ann": "T1\tPER 0 3;4 8\tAna Ruiz" },
    "[Ana Ruiz]PER",
  ],
  [
    "brat's CRs, counted",
    { "a.txt": "Go\r\n\r\nAna", "a.ann": "T1\tPER 6 9\tAna\r\n" },
    "Go | [Ana]PER",
  ],
  [
    "brat's CRs, added later",
    { "a.txt": "\uFEFFGo\r\n\r\nAna", "a.ann": "T1\tPER 4 7\tAna\r\n" },
    "Go | [Ana]PER",
  ],
  [
    "annotations of another text",
    { "a.txt": "Bo waits", "a.ann": ANN },
    /a\.ann, line 1: .*covers "Bo ", but says "Ana"/,
  ],
  ["annotations with no text", { "a.ann": ANN }, /a \.txt and a \.ann/],
  ["a misplaced mention, repaired", { "a": "1|t|Ana waits\n1\t4\t7\tAna\tPER\n" }, "Ana waits", {
    repair: true,
    said: /misplaced: 1/,
  }],
  ["a mention of another article", { "a": "1|t|Ana\n2\t0\t3\tAna\tPER\n" }, /line 2: .*about "2"/],
  ["a mention with no tabs", { "a": "1|t|Ana\n1 0 3 Ana PER\n" }, /line 2: .*tabs/],
  [
    "BioC's sentences",
    bioc(
      `<passage><offset>0</offset><sentence><offset>0</offset><text>Go. On</text></sentence><sentence><offset>9</offset><text>Ana waits</text>${
        mention(9)
      }</sentence></passage>`,
    ),
    `Go . On | ${ANA}`,
  ],
  [
    "BioC's passages that all start at 0",
    bioc(
      `<passage><offset>0</offset><text>Go</text></passage><passage><offset>0</offset><text>${text}</text>${
        mention(0)
      }</passage>`,
    ),
    `Go | ${ANA}`,
  ],
  [
    "BioC's annotations in the last passage",
    bioc(
      `<passage><offset>0</offset><text>${text}</text></passage><passage><offset>10</offset><text>Go</text>${
        mention(0)
      }</passage>`,
    ),
    `${ANA} | Go`,
  ],
  [
    "BioC in bytes",
    bioc(`<passage><offset>0</offset><text>É Ana x</text>${mention(3)}</passage>`),
    /--offsets bytes/,
  ],
  [
    "broken XML",
    { "a.xml": "<collection>\n<document>\n</collection>" },
    /line 3: this is not sound XML/,
  ],
  ["other XML", { "a.xml": '<?xml version="1.0"?>\n<TEI/>' }, /line 2: .*BioC.*<TEI>/],
  ["gzip under any name", {
    "a": new Uint8Array([...gzipSync("Ana B-PER\nwaits O\n\n"), ...gzipSync("Bo B-PER")]),
  }, TWO],
  [
    "gzip cut short",
    { "a.gz": gzipSync("Ana B-PER\n".repeat(99)).slice(0, 25) },
    /gzip data is damaged/,
  ],
  ["a workbook", { "a.xlsx": "PK\x03\x04\0" }, /save a workbook as CSV/],
  [
    "a folder of several schemes and formats",
    {
      "d/10.jsonl": json({ tokens: ["Bo"], tags: ["S-PER"] })["a.jsonl"],
      "d/2.tsv": "Ana I-PER\nwaits O",
      "d/README": "Hi",
      "d/.x.tsv": "?",
      "d/x.pdf": "?",
    },
    TWO,
    { said: /files left out.*: 1, .*x\.pdf/ },
  ],
  ["a fault in a folder", { "d/a.tsv": "a O", "d/b.tsv": "a B-X\nb O\nc I-X" }, /b\.tsv, line 3/],
  [
    "a text that nobody annotated",
    { "d/a.txt": text, "d/a.ann": ANN, "d/b.txt": "Bo", "d/annotation.conf": "" },
    ANA,
    { said: /b\.txt/ },
  ],
  ["an empty folder", { "d/.keep": "" }, /holds no corpus/],
];

testCases("tables", TABLES);
testCases("records", RECORDS);
testCases("documents", DOCUMENTS);

testWithPermissions(
  "the names of numbered tags come from any of Hugging Face's files",
  async (folder) => {
    const features = {
      pos_tags: { feature: { names: ["NN", "O"] } },
      ner_tags: { feature: { names: ["O", "B-PER"] } },
    };
    const contents = [["O", "B-PER"], { id2label: { 1: "B-PER", 0: "O" } }, { "B-PER": 1, O: 0 }, {
      features,
    }];
    for (const content of ["O\r\nB-PER\r\n", ...contents.map((value) => JSON.stringify(value))]) {
      const labels = save(folder, { "labels": content });
      assert.equal(shown(await readSentences(save(folder, NUMBERED), { labels })), ANA);
    }
  },
);

const UNTAGGED: [what: string, files: Files, expected: string | RegExp][] = [
  [
    "a token with a space",
    { "a.tsv": "in\nNew York\n\nNew York\nwaits\n" },
    "in/New York | New York/waits",
  ],
  ["a late token with a space", { "a.conll": "it\nis\n\nNew York\n" }, "it/is | New York"],
  ["numbered words", { "a.tsv": "1\tAna\n2\twaits\n" }, "Ana/waits"],
  ["parts of speech", { "a.conll": "Ana NNP\nwaits VBZ\n" }, "Ana/waits"],
  ["a header", { "a.csv": "token\nAna\nwaits\n" }, "Ana/waits"],
  ["two tag columns", GERMEVAL, "Uni/Ulm"],
  [
    "CoNLL-U named as text",
    { "a.txt": "# newdoc\n" + conllu(["Ana", "_"], ["waits", "_"]) },
    "Ana/waits",
  ],
  [
    "a text in each row",
    { "a.csv": 'id,text\n7,"Ana waits, too"\n8,Bo is here\n' },
    "Ana/waits/,/too | Bo/is/here",
  ],
  [
    "a text in each row, with tabs",
    { "a.tsv": "id\ttext\n7\tAna is not here\n" },
    "Ana/is/not/here",
  ],
  [
    "sentences where tokens should be",
    { "a.tsv": "7\tAna is not here\n8\tNor is Bo here\n" },
    /running text/,
  ],
  ["text with commas", { "a": "Ana, Bo\nand I, too\n" }, "Ana/,/Bo/and/I/,/too"],
  [
    "text with letters",
    { "a.txt": "Vitamin B\nis not vitamin O at all\n" },
    "Vitamin/B/is/not/vitamin/O/at/all",
  ],
  ["a list of letters", { "a": "Vitamin B\nHepatitis B\n" }, "Vitamin/B/Hepatitis/B"],
  ["a list that could be tags", { "a.txt": "Resting B-cells\nActive B-cells\n" }, /--from text/],
  ["text that starts with a bracket", { "a": "[1] Ana waits" }, "[/1/]/Ana/waits"],
  [
    "a table under a sentence",
    { "a.txt": "This is our corpus.\n\nAna\tB-PER\nwaits\tO\n" },
    /--from conll or --from text/,
  ],
  [
    "a folder of texts",
    { "d/a.txt": "Ana waits", "d/b.txt": "Bo", "d/b.ann": "" },
    "Ana/waits | Bo",
  ],
];
testWithPermissions("tag gets a file's tokens, and nothing else", async (folder, context) => {
  for (const [what, files, expected] of UNTAGGED) {
    await context.step(what, async () => {
      using source = await openSource(save(folder, files, firstOf(files)), { tags: false });
      const read = Array.fromAsync(source.passages());
      if (typeof expected !== "string") return await assert.rejects(read, { message: expected });
      const sentences = (await read).flat().flatMap(({ sentences }) => sentences);
      assert.equal(sentences.map(({ tokens }) => tokens.join("/")).join(" | "), expected);
    });
  }
});

Deno.test("a file's format is the same however little of it has arrived", async () => {
  const texts = [...TABLES, ...RECORDS, ...DOCUMENTS, ...UNTAGGED].flatMap(([, files]) =>
    Object.values(files)
  )
    .filter((content) => typeof content === "string");
  for (const text of texts) {
    const whole = await findFormat("-", text, true, { tags: false });
    for (let end = 0; end < Math.min(text.length, 400); end++) {
      assert.deepEqual(
        await findFormat("-", text.slice(0, end), false, { tags: false }) ?? whole,
        whole,
        text,
      );
    }
  }
});
