import assert from "node:assert/strict";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { keepTypes } from "../../lib/corpus/sentence.ts";
import { scoreSentences } from "../../lib/scoring/f1.ts";
import { testWithPermissions } from "../support.ts";

testWithPermissions(
  "completing keeps every marked entity, whatever the tagger prefers",
  async () => {
    const { completeSentences, tagText, tagTokens } = await import("../../lib/tagger/entities.ts");
    const { createTagger, disposeTagger } = await import("../../lib/tagger/tagger.ts");
    const { buildVocabulary } = await import("../../lib/tagger/vocabulary.ts");
    const { test } = toyDataset({ train: 0, devel: 0, test: 30 });
    const marked = test.map((sentence) => keepTypes(sentence, ["protein", "DNA"]));
    for (const constrained of [true, false]) {
      // Untrained, it finds entities all over. It has no DNA.
      const tagger = createTagger({
        types: ["protein", "other"],
        vocabulary: buildVocabulary(test),
        architecture: { constrained },
      });
      const completed = completeSentences(tagger, marked),
        { types } = scoreSentences(marked, completed);
      assert.deepEqual([types.protein.f1, types.DNA.f1], [100, 100]);
      assert.ok(types.other.predicted > 0);
      for (const { spans } of completed) {
        assert.ok(spans.every(({ start }, i) => start >= (spans[i - 1]?.end ?? 0)));
      }

      const text = "😀 One (two).  Three 😀 four.", entities = tagText(tagger, text);
      assert.ok(entities.length > 0);
      for (const entity of entities) {
        assert.equal(
          text.slice(entity.start, entity.end),
          entity.text,
        );
      }
      assert.throws(() => tagTokens(tagger, [["a"], []]), /sentence 2: it has no tokens/);
      disposeTagger(tagger);
    }
    assert.throws(() => scoreSentences(test, test.toReversed()), /sentence 1: its tokens differ/);
  },
);
