/** Flags that would be ignored, and `FILE=A,B`, in the commands that have no test file of their own for them. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { testWithPermissions } from "../support.ts";
import { assertRefused, printed, task, writeFiles } from "./support.ts";

const IGNORED: Record<string, RegExp> = {
  "bench --scale --rounds 2": /--rounds has no use with --scale/,
  "bench --spacy a.py --rounds 2": /--rounds has no use with --spacy/,
  "bench --python python3": /--python needs --peer/,
  "site --port 8000": /--port needs --serve/,
  "notebooks --check --timeout 5": /--timeout has no use with --check/,
  "jupyter-kernel --install a.json": /--install takes no file/,
  "reproduce --repair": /--repair needs --train/,
  "reproduce --executor slurm --no-notebooks --jobs 2": /--jobs has no use with --executor slurm/,
  "reproduce --experiment budget --full": /--full has no use in the budget experiment/,
  "reproduce --experiment espa --vectors none": /--vectors has no use in the espa experiment/,
  "reproduce --experiment espa --corpus toy": /--corpus has no use .* corpora of its own/,
  "reproduce --experiment active --recipe fast": /--recipe has no use .* quick, and then strong/,
};

testWithPermissions("a flag that would be ignored is refused", async (folder) => {
  for (const [command, message] of Object.entries(IGNORED)) {
    await assertRefused(task(folder, command), message);
  }
  assert.deepEqual(readdirSync(folder), []);
});

const THREE_TYPES = "Ana\tB-PER\nof\tO\nAcme\tB-ORG\nin\tO\nLima\tB-LOC\n\n";

testWithPermissions("convert FILE=A,B keeps those types alone", async (folder) => {
  await writeFiles(folder, { "a.tsv": THREE_TYPES });
  assert.equal(
    await printed(task(folder, "convert a.tsv=PER,LOC --rename LOC=place --to iob2")),
    "Ana\tB-PER\nof\tO\nAcme\tO\nin\tO\nLima\tB-place\n\n",
  );
  const { stderr } = await task(folder, "convert a.tsv=per --to iob2");
  assert.match(stderr, /^warning: a.tsv never marks .per./);
});

testWithPermissions("reproduce --train FILE=A,B states the split's types", async (folder) => {
  await writeFiles(folder, { "a.tsv": THREE_TYPES.repeat(9) });
  const command = "reproduce --dry-run --vectors none --method partial --out out --dev a.tsv";
  const planned = await printed(task(folder, `${command} --train a.tsv=PER,LOC --test a.tsv`));
  assert.match(planned, /2-split/);
  await assertRefused(
    task(folder, `${command} --train a.tsv --test a.tsv=PER,LOC`),
    /a.tsv: it must annotate ORG/,
  );
});
