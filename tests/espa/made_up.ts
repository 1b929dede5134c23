/** Small generated corpora in the three real formats, each with a rule that the baseline misses. */
import { type Random, seededRandom } from "../../lib/base/random.ts";
import { type LoadedTask, TASK_LOADERS } from "../../lib/espa/corpora.ts";
import type { TaskName } from "../../lib/espa/task.ts";

const lines = (count: number, make: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join("\n");

/** A noun opens a chunk only if no determiner has. */
function chunks(random: Random, count: number): string {
  const phrase = () => {
    const noun = random.pick(["owls", "mice", "ferns"]);
    return random.pick([`${noun} NNS B-NP`, `the DT B-NP\n${noun} NNS I-NP`]);
  };
  return lines(count, () => `${phrase()}\ngive VBP B-VP\n${phrase()}\n${phrase()}\n. . O\n`);
}

/** The roles of subject and object depend on the verb. One sentence in 25 repeats a core role. */
function propositions(random: Random, count: number): string {
  return lines(count, (i) => {
    const [verb, subject, object] = random.pick([["eat", 0, 1], ["cost", 1, 2]]);
    const row = (id: number, word: unknown, head: number, relation: string, rest: string) =>
      `${id}\t${word}\t${word}\tX\tX\t_\t${head}\t${relation}\t_\t_\t${rest}\n`;
    return row(1, random.pick(["owls", "mice"]), 2, "nsubj", `_\tARG${subject}`) +
      row(2, verb, 0, "root", `${verb}.01\tV`) +
      row(3, "seeds", 2, "obj", `_\tARG${i % 25 === 24 ? subject : object}`);
  });
}

/** Four events a document, whose tenses give their order. */
function temporalFiles(random: Random): Record<string, string> {
  const files: Record<string, string> = {}, tenses = ["PAST", "PRESENT", "FUTURE"];
  for (const part of ["timebank", "platinum"]) {
    files[`${part}.txt`] = lines(30, (d) => {
      const times = [0, 1, 2, 3].map(() => random.integer(3));
      files[`${part}/d${d}.tml`] = `<TimeML><TEXT>${
        lines(4, (e) => `Owls <EVENT eid="e${e}" class="OCCURRENCE">fly</EVENT>.`)
      }</TEXT>${
        lines(4, (e) => `<MAKEINSTANCE eventID="e${e}" eiid="ei${e}" tense="${tenses[times[e]]}"/>`)
      }</TimeML>`;
      return [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]].map(([a, b]) => {
        const relation = ["BEFORE", "VAGUE", "AFTER"][1 + Math.sign(times[a] - times[b])];
        return `d${d}\tfly\tfly\t${a}\t${b}\t${relation}`;
      }).join("\n");
    });
  }
  files["timebank.txt"] += "\nd9\tfly\tfly\t0\t77\tAFTER";
  return { ...files, "TimebankDense.full.txt": lines(3, (d) => `d${d}\te0\te1\tb`) };
}

export function madeUpTask(name: TaskName): Promise<LoadedTask> {
  const random = seededRandom(1, "made up");
  const files: Record<string, string> = {
    "train.txt": chunks(random, 120),
    "test.txt": chunks(random, 30),
    "dev.conllu": propositions(random, 100),
    "test.conllu": propositions(random, 24),
    ...temporalFiles(random),
  };
  return TASK_LOADERS[name]((file, parse) => Promise.resolve(parse(files[file], file)));
}
