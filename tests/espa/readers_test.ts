import assert from "node:assert/strict";
import { UserError } from "../../lib/base/errors.ts";
import { parseChunks } from "../../lib/espa/readers/chunks.ts";
import { parseDenseDocuments, parseMatres } from "../../lib/espa/readers/matres.ts";
import { parsePropositions } from "../../lib/espa/readers/propositions.ts";
import { parseTimeMl } from "../../lib/espa/readers/timeml.ts";

const CHUNKS = "Owls NNS B-NP\ncost VBP B-VP\n# # B-NP\n40 CD I-NP\n\nYes UH O\n";

const PROPOSITIONS = `# text = Owls want to fly
1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\t_\tARG0\tARG0
2\twant\twant\tVERB\tVBP\t_\t0\troot\t_\t_\twant.01\tV\t_
2.1\twant\twant\tVERB\tVBP\t_\t_\t_\t_\t_\t\t
3\tto\tto\tPART\tTO\t_\t4\tmark\t_\t_\t_\t_\t_
4\tfly\tfly\tVERB\tVB\t_\t2\txcomp\t_\t_\tfly.01\tARG1\tV

1\tYes\tyes\tINTJ\tUH\t_\t0\troot\t_\t_\t\t
`;

const TIMEML = `<?xml version="1.0" ?>
<TimeML><TITLE><EVENT eid="e9" class="STATE">News</EVENT></TITLE>
<TEXT>Owls &amp; mice <EVENT eid="e1" class="OCCURRENCE">met</EVENT> <TIMEX3>today</TIMEX3>.
They <EVENT eid="e2" class="REPORTING">say</EVENT> so.</TEXT>
<MAKEINSTANCE eventID="e2" eiid="ei7" tense="PRESENT" aspect="NONE" polarity="POS"/>
<MAKEINSTANCE eventID="e1" eiid="ei8" tense="PAST" aspect="NONE" polarity="NEG"/>
<MAKEINSTANCE eventID="e9" eiid="ei9" tense="NONE" aspect="NONE" polarity="POS"/>
</TimeML>
`;

const MATRES = "news\tmet\tsay\t8\t7\tBEFORE\nmore\tsat\tran\t8\t7\tVAGUE\n";
const DENSE = "news\te1\te2\tb\nnews\te1\tt0\tv\n";

Deno.test("chunks come with their parts of speech", () => {
  const [first, second] = parseChunks(CHUNKS, "f");
  assert.deepEqual(first.partsOfSpeech, ["NNS", "VBP", "#", "CD"]);
  assert.deepEqual(first.spans.at(-1), { start: 2, end: 4, type: "NP" });
  assert.deepEqual(second, { tokens: ["Yes"], spans: [], partsOfSpeech: ["UH"] });
});

Deno.test("each predicate gets its own column of roles", () => {
  const found = parsePropositions(PROPOSITIONS, "f");
  assert.deepEqual(found.map(({ predicate, sense, args }) => [predicate, sense, args]), [
    [1, "want.01", [{ at: 0, role: "ARG0" }, { at: 3, role: "ARG1" }]],
    [3, "fly.01", [{ at: 0, role: "ARG0" }]],
  ]);
  assert.deepEqual(found[0].words.map(({ head }) => head), [1, -1, 3, 1]);
});

Deno.test("an accent in TimeML is one letter however it is encoded", () => {
  assert.deepEqual(parseTimeMl("<TEXT>Cafe\u0301s</TEXT>", "f").words, ["caf\u00e9s"]);
});

Deno.test("MATRES rows join TimeML by eiid, which need not be the eid", () => {
  const { words, events } = parseTimeMl(TIMEML, "f"), [pair] = parseMatres(MATRES, "f");
  assert.equal(words.join(" "), "owls & mice met today . they say so .");
  assert.deepEqual(pair, { document: "news", events: ["ei8", "ei7"], relation: 0 });
  assert.deepEqual(pair.events.map((id) => events.get(id)), [
    { at: 3, class: "OCCURRENCE", tense: "PAST", aspect: "NONE", polarity: "NEG" },
    { at: 7, class: "REPORTING", tense: "PRESENT", aspect: "NONE", polarity: "POS" },
  ]);
  assert.deepEqual([events.size, ...parseDenseDocuments(DENSE, "f")], [2, "news"]);
});

type Fault = [from: string, to: string, message: RegExp];

const READERS: [(text: string, source: string) => unknown, string, Fault[]][] = [
  [parseChunks, CHUNKS, [
    [CHUNKS, "Owls B-NP\n", /line 1: expected a word, a part of speech and a chunk tag/],
    ["CD I-NP", "CD I-VP", /line 4: "I-VP" continues no entity/],
  ]],
  [parsePropositions, PROPOSITIONS, [
    ["3\tto", "5\tto", /line 5: expected word number 3/],
    ["4\tmark", "9\tmark", /line 5: the head "9" is no word/],
    ["2\txcomp", "3\txcomp", /line 5: the heads from this word go round/],
    ["ARG1\tV", "ARG1", /line 6: found 1 columns of roles for 2 predicates/],
    ["ARG1", "A1", /line 6: unknown role "A1"/],
    ["\tyes\tINTJ\tUH", "", /line 8: expected at least 10 columns/],
  ]],
  [parseTimeMl, TIMEML, [
    ["say</EVENT>", "say", /line 4: this is not sound XML/],
    ['eid="e2"', 'eid="e1"', /line 4: a second event has the eid "e1"/],
    [' eiid="ei8"', "", /line 6: this <MAKEINSTANCE> has no eiid/],
    [TIMEML, "<html/>", /no <TEXT> element/],
  ]],
  [parseMatres, MATRES, [
    ["VAGUE", "INCLUDES", /line 2: unknown relation "INCLUDES"/],
    ["ran\t8", "ran\te8", /line 2: expected the numbers of two events/],
    ["more\tsat\tran\t8\t7", "news\tsay\tmet\t7\t8", /line 2: line 1 relates these events already/],
    ["\tsat", "", /line 2: expected 6 columns/],
  ]],
  [parseDenseDocuments, DENSE, [
    ["\tv", "", /line 2: expected 4 columns/],
    ["news\te1", "e1\tnews", /line 1: expected an id/],
    ["\tv", "\tnews", /line 2: unknown relation "news"/],
  ]],
];

for (const [parse, clean, faults] of READERS) {
  Deno.test(`${parse.name} reads Windows line ends, and names the file, line and cause`, () => {
    assert.deepEqual(parse(`${clean}\n`.replaceAll("\n", "\r\n"), "f"), parse(clean, "f"));
    for (const [from, to, message] of [...faults, [clean, "", /./] as Fault]) {
      assert.throws(() => parse(clean.replace(from, to), "sample"), (error: Error) => {
        assert(error instanceof UserError && error.message.startsWith("Cannot read sample"));
        assert.match(error.message, message);
        return true;
      });
    }
  });
}
