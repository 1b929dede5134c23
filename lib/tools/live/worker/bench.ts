/** The worker that `../bench.ts` times. Its name is the corpus's. */
import "./globals.ts";
import { timeEpoch } from "../../bench/epoch.ts";
import { JNLPBA_FILES, MIRROR_FOLDER } from "../jnlpba.ts";
import { CORPUS_CACHE } from "../protocol.ts";
import { download, store } from "./disk.ts";

try {
  const corpus = self.name === "jnlpba" ? "jnlpba" : "toy";
  for (const { path } of corpus === "jnlpba" ? JNLPBA_FILES : []) {
    store(`${CORPUS_CACHE}/${path}`, await download(`${MIRROR_FOLDER}/${path}`));
  }
  postMessage(await timeEpoch(corpus));
} catch (error) {
  postMessage({ error: `${error}` });
}
