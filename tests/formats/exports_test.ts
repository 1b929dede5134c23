/** What annotation tools and shared tasks write, each laid out as its specification says. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FileContext } from "../../lib/formats/file.ts";
import { jsonValues } from "../../lib/formats/json_values.ts";
import { readAnnotated, readSentences } from "../../lib/formats/read.ts";
import { testWithPermissions } from "../support.ts";
import { type Case, json, save, testCases } from "./support.ts";

const ANA = "[Ana]PER waits", text = "Ana waits";
const lines = (...rows: string[]) => rows.map((row) => `${row.replaceAll("⇥", "\t")}\n`).join("");

const hipe = (token: string, tag = "O", flags = "_") => `${token}⇥${tag}⇥O⇥_⇥_⇥_⇥O⇥_⇥_⇥${flags}`;
const HIPE = lines(
  "TOKEN⇥NE-COARSE-LIT⇥NE-COARSE-METO⇥NE-FINE-LIT⇥NE-FINE-METO⇥NE-FINE-COMP⇥NE-NESTED⇥NEL-LIT⇥NEL-METO⇥MISC",
  "# hipe2022:document_id = a",
  "# hipe2022:date = 1919-01-01",
  hipe("1914-1918", "B-time"),
  "# segment_iiif_link = _",
  hipe("ended", "O", "NoSpaceAfter"),
  hipe(".", "O", "EndOfLine|EndOfSentence"),
  hipe("St", "B-loc", "EndOfSentence"),
  hipe("Gallen", "I-loc", "EndOfSentence"),
  "",
  "# hipe2022:document_id = b",
  hipe("8.1"),
);

testCases("tables", [
  ["Label Studio's types with spaces", {
    "a.conll": "-DOCSTART- -X- O\nchef -X- _ B-Job Title\nat -X- _ O\nAcme -X- _ B-Job Site\n",
  }, "[chef]Job Title at [Acme]Job Site"],
  [
    "other types with spaces",
    { "a": "at O\nchef B-Job Title\nnow O\n" },
    /line 2: "B-Job Title" may be a type.*tag=2/,
  ],
  ["a word after a tag, ignored", { "a": "Ana B-PER sure\nwaits O\n" }, ANA, {
    columns: { tag: 2 },
  }],
  ["words after any tag", { "a": "Ana B-PER sure\nwaits O sure\n" }, ANA],
  ["HIPE", { "a.tsv": HIPE }, "[1914-1918]time ended . | [St Gallen]loc | 8.1"],
  ["ten columns that start with a range of years", {
    "a.tsv": lines(hipe("1914-1918", "B-time"), hipe("ended")),
  }, "[1914-1918]time ended"],
  ["CR CR LF", { "a.tsv": "Ana\tB-PER\r\r\nwaits\tO\r\r\n\r\r\nGo\tO\r\r\n" }, `${ANA} | Go`],
  ["CR CR LF in CSV", { "a.csv": 'Ana,B-PER\r\r\nwaits,"O"\r\r\n\r\r\nGo,O\r\r\n' }, `${ANA} | Go`],
  ["quotes and spaces, under no name", { "a": '"Ana", "B-PER"\n"waits", "O"\n' }, ANA],
  ["rows that are indented", { "a": "\tAna B-PER\n\twaits O\n" }, ANA],
  ["tags before words", { "a": "B-PER Ana\nI-PER Ruiz\n" }, "[Ana Ruiz]PER"],
  ["CR alone in CSV", { "a.csv": "Ana,B-PER\rwaits,O\r\rGo,O\r" }, `${ANA} | Go`],
  ["CR CR LF in brat's text", { "a.txt": "Ana\r\r\nwaits", "a.ann": "T1\tPER 0 3\tAna" }, ANA],
  ...[
    "Lima\tB-LOC\n\tO\n",
    "\tO\nLima\tB-LOC\n",
    "Lima B-LOC\n O\n",
    "Lima\tB-LOC\n\n\tO\n",
    "1\tLima\tB-LOC\n2\t\tO\n",
    "Lima\tNN\tB-LOC\n\tNN\tO\n",
    "word,tag\n,B-LOC\nLima,I-LOC\n",
    '{"tokens": ["", "Lima"], "tags": ["O", "B-LOC"]}',
    '{"text": "Lima", "tokens": ["Lima", ""], "spans": [[0, 4, "LOC"]]}',
  ].map((
    a,
  ): Case => [`no token in ${JSON.stringify(a)}`, { a }, "[Lima]LOC", {
    said: /empty tokens left out: 1,/,
  }]),
]);

const region = { start: 0, end: 3, text: "Ana", labels: ["PER"] };
const minimal = (annotator: number, label?: unknown[], id = 7) => (
  {
    text,
    id,
    label,
    annotator,
    annotation_id: annotator,
    updated_at: `202${annotator}`,
    lead_time: 1,
  }
);
const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const csv = (end: string, ...rows: unknown[][]) => ({
  "a.csv": rows.map((row) =>
    row.map((cell) => quote(typeof cell === "string" ? cell : JSON.stringify(cell))) + end
  ).join(""),
});
const heparin = (start: number) => [[start, start + 7, "Drug"]];
const MEMBERS = {
  "d/admin.jsonl": json({ id: 1, text, label: [] }, { id: 2, text: "Go", label: [] })["a.jsonl"],
  "d/bo.jsonl":
    json({ id: 1, text, label: [[0, 3, "PER"]] }, { id: 2, text: "Go", label: [] })["a.jsonl"],
};
const GROUPS = json({ text, ents: [], spans: { sc: [{ start: 0, end: 3, label: "PER" }] } });
const words = ["Ana", "Ruiz", "left"], LEFT = "[Ana Ruiz]person left";

testCases("records", [
  [
    "quotes in a quoted cell",
    csv("\n", ["text", "label"], ['She said, "take heparin today".', heparin(16)]),
    'She said , " take [heparin]Drug today " .',
  ],
  [
    "CRLF in a quoted cell",
    csv("\r\n", ["text", "label"], ["Take\r\n\r\nthe heparin", heparin(12)]),
    "Take | the [heparin]Drug",
  ],
  [
    "LF in a cell of a file with CRLF",
    csv("\r\n", ["text", "label"], ["Take\nthe heparin", heparin(9)]),
    "Take the [heparin]Drug",
  ],
  ["a space after every comma", {
    "a.csv":
      'id, text, label\n1, "Ana, ""Bo""", "[[0,3,""PER""]]"\n2, Ana waits, "[[0,3,""PER""]]"\n',
  }, `[Ana]PER , " Bo " | ${ANA}`],
  [
    "Python's numbers",
    { "a.jsonl": '{"text": "Go", "label": [], "odds": [NaN, -Infinity]}' },
    "Go",
  ],
  ["two annotators who agree", json(minimal(1, [region]), minimal(2, [region])), ANA],
  [
    "two who differ",
    json(minimal(2, [region]), minimal(1)),
    /line 1: task 7 has 2 annotations that differ/,
  ],
  [
    "the later of two, far apart",
    json(minimal(2, [region]), minimal(1, [], 8), minimal(1)),
    `${ANA} | ${text}`,
    { repair: true },
  ],
  [
    "two annotators in CSV",
    csv("\n", ["annotation_id", "id", "label", "lead_time", "text"], [1, 7, [region], 2, text], [
      2,
      7,
      "",
      3,
      text,
    ]),
    /task 7 has 2 annotations that differ/,
  ],
  [
    "a file for each member of doccano",
    MEMBERS,
    /bo\.jsonl, line 1: .*line 1 of .*admin\.jsonl.*"Share annotations/,
  ],
  ["the fuller of their copies", MEMBERS, `${ANA} | Go`, {
    repair: true,
    said: /copies of a text left out: 2/,
  }],
  [
    "one id for two texts",
    json({ id: 1, text, label: [[0, 3, "PER"]] }, { id: 1, text: "Go", label: [] }),
    `${ANA} | Go`,
  ],
  [
    "tags by name beside SpERT's keys",
    json({ tokens: ["Ana", "waits"], mine: ["B-PER", "O"], entities: [] }),
    ANA,
    { columns: { tag: "mine" } },
  ],
  ["GLiNER", json({ tokenized_text: words, ner: [[0, 1, "person"]] }), LEFT, { said: /GLiNER/ }],
  [
    "GLiNER with nested spans",
    json({ tokenized_text: words, ner: [[0, 1, "person"], [0, 0, "name"]] }),
    /"Ana Ruiz" \(person\) overlaps "Ana"/,
  ],
  [
    "GLiNER past the end",
    json({ tokenized_text: words, ner: [[2, 3, "act"]] }),
    /from 2 to 3 does not fit 3 tokens/,
  ],
  ["GLiNER with no spans", json({ tokenized_text: words }), /"ner" must be a list of spans/],
  [
    "SpERT",
    json({ tokens: words, entities: [{ type: "person", start: 0, end: 2 }], relations: [] }),
    LEFT,
  ],
  [
    "SpERT with an empty span",
    json({ tokens: words, entities: [{ type: "person", start: 1, end: 1 }] }),
    /one past the last/,
  ],
  [
    "DyGIE",
    json({ doc_key: "d", sentences: [["Go", "😀"], words], ner: [[], [[2, 3, "person"]]] }),
    `Go 😀 | ${LEFT}`,
  ],
  [
    "spans over tokens of no known tool",
    json({ tokens: words, ner: [[0, 1, "person"]] }),
    /keys of GLiNER/,
  ],
  [
    "a span as pos",
    json({
      sentence: "We all saw Ana Ruiz",
      entities: [{ name: "Ana Ruiz", type: "person", pos: [11, 19] }],
    }),
    "We all saw [Ana Ruiz]person",
  ],
  [
    "a pos that is misplaced",
    json({ sentence: text, entities: [{ name: "Ana", type: "PER", pos: [4, 7] }] }),
    /covers "wai", but says "Ana"/,
  ],
  ["spaCy's span groups", GROUPS, /spaCy's span groups.*--columns tag=sc/],
  ["one of those groups", GROUPS, ANA, { columns: { tag: "sc" } }],
  [
    "spaCy's training JSON",
    json([{ id: 0, paragraphs: [{ raw: text, sentences: [] }] }]),
    /spaCy 2's training JSON.*spacy convert/,
  ],
  [
    "BigBio",
    json({ id: "1", passages: [{ text: [text], offsets: [[0, 9]] }], entities: [] }),
    /BigBio.*original format/,
  ],
  ["Parquet", { "a.parquet": "PAR1\0" }, /Parquet: save it as JSON Lines/],
  [
    "a text that starts with a byte-order mark",
    json({ text: `\uFEFF${text}`, label: [[1, 4, "PER"]] }),
    ANA,
  ],
]);

const pubtator = (title: string, start: number, end: number, said: string) => (
  { "a.txt": lines(`1|t|${title}`, `1⇥${start}⇥${end}⇥${said}⇥Gene⇥7124`) }
);
const ann = "T1\tPER 0 3\tAna\n";

testCases("documents", [
  ...["TNF-a", "TNF-alpha"].map((
    said,
  ): Case => [`${said} for TNF-α`, pubtator("TNF-α acts", 0, 5, said), "[TNF-α]Gene acts", {
    said: /in ASCII: 1,/,
  }]),
  ["a plain hyphen for another", pubtator("IL‐2 acts", 0, 4, "IL-2"), "[IL‐2]Gene acts"],
  ["another word beside a Greek letter", pubtator("TGF-α acts", 0, 5, "TNF-a"), /but says "TNF-a"/],
  ["another script", pubtator("北京 acts", 0, 2, "NY"), /but says "NY"/],
  [
    "files that are named like a licence",
    {
      "d/LICENSE": "Free.",
      "d/README.fr.txt": "Lisez.",
      "d/changelog.3.ann": ann,
      "d/changelog.3.txt": text,
      "d/license-agreements.conll": "Go O\n",
      "d/readme.ann": ann,
      "d/readme.txt": text,
    },
    `${ANA} | Go | ${ANA}`,
    { said: /files left out.*: 1, .*README\.fr\.txt/ },
  ],
]);

const ENTITIES = "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value";
const SPEECH = "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue";
const webanno = (layers: string[], ...rows: string[]) => (
  { "a.tsv": lines("#FORMAT=WebAnno TSV 3.3", ...layers, "", "", ...rows) }
);
const TWO_FEATURES = webanno(
  ["#T_SP=webanno.custom.Term|kind|mood"],
  "1-1⇥0-3⇥Ana⇥PER⇥glad⇥",
  "1-2⇥4-9⇥waits⇥_⇥_⇥",
);
const STACKED = webanno(
  [ENTITIES],
  "1-1⇥0-3⇥Uni⇥*[1]⇥ORG[1]",
  "1-2⇥4-7⇥Ulm⇥*[1]|*[2]⇥ORG[1]|LOC[2]",
);
const INCEPTION = webanno(
  [SPEECH, ENTITIES, "#T_RL=webanno.custom.Link|label|BT_webanno.custom.Term"],
  "#Sentence.id=s1",
  "#Text=Ana Ruiz 😊 Bo",
  "#Text=Eva",
  "1-1⇥0-3⇥Ana⇥NNP⇥*[1]⇥PER[1]⇥_⇥_⇥",
  "1-2⇥4-8⇥Ruiz⇥NNP⇥*[1]⇥PER[1]⇥_⇥_⇥",
  "1-3⇥9-11⇥😊⇥SYM⇥_⇥_⇥_⇥_⇥",
  "1-4⇥12-14⇥Bo⇥NNP⇥*⇥PER⇥knows⇥1-1[1_0]⇥",
  "1-5⇥15-18⇥Eva⇥NNP⇥*⇥PER⇥_⇥_⇥",
  "",
  "#Text=[T cell-like",
  "2-1⇥20-21⇥\\[⇥-LRB-⇥_⇥_⇥_⇥_⇥",
  "2-2⇥21-22⇥T⇥NN⇥*[2]⇥cell\\_type[2]⇥_⇥_⇥",
  "2-3⇥23-32⇥cell-like⇥JJ⇥_⇥_⇥_⇥_⇥",
  "2-3.1⇥23-27⇥cell⇥_⇥*[2]⇥cell\\_type[2]⇥_⇥_⇥",
);

testCases("WebAnno's files", [
  ["several layers", INCEPTION, "[Ana Ruiz]PER 😊 [Bo]PER [Eva]PER | [ [T cell]cell_type -like"],
  [
    "stacked spans",
    STACKED,
    /line 6: "Uni Ulm" \(ORG\) overlaps/,
  ],
  ["the longer of them", STACKED, "[Uni Ulm]ORG", { nested: "longest" }],
  ["two features", TWO_FEATURES, /--columns tag=Term\.kind or --columns tag=Term\.mood/],
  ["one of them", TWO_FEATURES, ANA, { columns: { tag: "kind" } }],
  [
    "a layer with no features",
    webanno(["#T_SP=webanno.custom.PER|"], "1-1⇥0-3⇥Ana⇥*", "1-2⇥4-9⇥waits⇥_"),
    ANA,
  ],
  [
    "slots",
    webanno([
      "#T_SP=webanno.custom.F|kind|ROLE_webanno.custom.F:r_webanno.custom.L|webanno.custom.F",
    ], "1-1⇥0-3⇥Ana⇥PER⇥_⇥_"),
    "[Ana]PER",
  ],
  ["no layers", webanno([], "1-1⇥0-2⇥Go⇥"), "Go", { said: /no layer of entities: 1/ }],
  ["a span with no type", webanno([ENTITIES], "1-1⇥0-3⇥Ana⇥*⇥*"), "Ana", {
    said: /no type, read as "\?": 1/,
  }],
  ["a short row", webanno([ENTITIES], "1-1⇥0-3⇥Ana⇥*"), /line 5: .*at least 5 columns/],
  [
    "a file for each annotator",
    { "d/ana.tsv": STACKED["a.tsv"], "d/bo.tsv": STACKED["a.tsv"].replaceAll("ORG", "LOC") },
    /curated documents/,
    { nested: "longest" },
  ],
]);

testWithPermissions("HIPE's comments start documents", async (folder) => {
  const sentences = await readSentences(save(folder, { "a.tsv": HIPE }));
  assert.deepEqual(sentences.map(({ document }) => document), ["a", "a", "b"]);
});

testWithPermissions("WebAnno's tokens keep their offsets, with or without tags", async (folder) => {
  for (const tags of [true, false]) {
    const { passages: [{ original }] } = await readAnnotated(save(folder, INCEPTION), { tags });
    assert.deepEqual(original!.extents.map(({ start }) => start), [
      0,
      4,
      9,
      12,
      15,
      20,
      21,
      23,
      27,
    ]);
  }
});

testWithPermissions("spaCy's tag for a missing value is our ?", async (folder) => {
  const files = [
    { "a.tsv": "Go\t-\nAna\tU-PER\nwaits\tO\n" },
    ...["-", null].map((tag) =>
      json({ tokens: ["Go", "Ana", "waits"], tags: [tag, "U-PER", "O"] })
    ),
  ];
  for (const file of files) {
    for (const repair of [false, true]) {
      const [{ unannotated }] = await readSentences(save(folder, file), { repair, onWarning() {} });
      assert.deepEqual(unannotated, [{ start: 0, end: 1 }]);
    }
  }
});

Deno.test("records are those of JSON.parse, however they are laid out and cut", async () => {
  const piece = fc.constantFrom(...'a|NaN|//|#|```|\\|"|\n|\uFEFF|\u00A0|😀|,|]'.split("|"));
  const string = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const record = fc.dictionary(string, fc.oneof(string, fc.integer(), fc.array(string)));
  await fc.assert(
    fc.property(
      fc.array(record, { maxLength: 3 }),
      fc.constantFrom(1, 2, 3, 5, 9, 30, 9999),
      (records, size) => {
        const each = records.map((one) => JSON.stringify(one));
        for (
          const written of [
            JSON.stringify(records, null, 1),
            each.join("\n"),
            `// a\n${each.join(" # b\n")}`,
          ]
        ) {
          const read: unknown[] = [],
            values = jsonValues(new FileContext("a"), (value) => read.push(value));
          for (let at = 0; at < written.length; at += size) {
            values.push(
              written.slice(at, at + size),
            );
          }
          values.end();
          assert.deepEqual(read, each.map((one) => JSON.parse(one)));
        }
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
