/** Every URL here is on loopback: the tests bring a manifest of their own. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Writable } from "node:stream";
import { writeAtomically } from "../../lib/base/files.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { datasetHashes, findDataset, loadDataset } from "../../lib/datasets/datasets.ts";
import { fetchCorpusFile, type FetchOptions, NoNetwork } from "../../lib/datasets/fetch.ts";
import { testWithPermissions, withSettings } from "../support.ts";

const PATH = "JNLPBA/train.tsv";
const TEXT = "Zab1\tB-protein\nbinds\tO\n";
const BYTES = new TextEncoder().encode(TEXT);

const start = (response: ServerResponse, then?: () => void) =>
  response.writeHead(200, { "content-length": TEXT.length }).write(TEXT.slice(0, 5), then);

/** Refuses every request until a second has passed since the first. */
function afterWait(headers: Record<string, string>) {
  let opens = 0;
  return (response: ServerResponse, visit: number) => {
    if (visit === 1) opens = Date.now() + 1000;
    return Date.now() < opens ? response.writeHead(429, headers).end() : response.end(TEXT);
  };
}

/** The first part of a URL's path says how the server behaves. */
const SERVERS: Record<string, (response: ServerResponse, visit: number) => unknown> = {
  pinned: (response) => response.end(TEXT),
  mirror: (response) => response.end(TEXT),
  corrupt: (response) => response.end(TEXT.toUpperCase()),
  short: (response) => response.end(TEXT.slice(0, 5)),
  long: (response) => response.write(TEXT + TEXT),
  dropped: (response) => start(response, () => response.destroy()),
  stalled: (response) => start(response),
  silent: () => {},
  missing: (response) => response.writeHead(404).end(),
  busy: (response) => response.writeHead(503).end(),
  flaky: (response, visit) => SERVERS[["busy", "dropped", "pinned"][visit - 1]](response, visit),
  seconds: afterWait({ "retry-after": "1" }),
};

interface World {
  options: FetchOptions & { cacheFolder: string; sharedFolder: string };
  folder: string;
  origin: string;
  requests: string[];
  log: string[];
}

function testFetching(name: string, pinned: string, body: (world: World) => Promise<void>): void {
  testWithPermissions(name, async (folder) => {
    const requests: string[] = [], log: string[] = [];
    const server = createServer((request, response) => {
      requests.push(request.url!.split("/")[1]);
      SERVERS[requests.at(-1)!](response, requests.length);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const files = ["train", "devel", "test"].map((part) => `JNLPBA/${part}.tsv`).map((path) => (
      { path, bytes: BYTES.length, sha256: sha256(BYTES), url: `${origin}/${pinned}/${path}` }
    ));
    const options = {
      manifest: [{ name: "JNLPBA", credit: "", terms: "", files }],
      cacheFolder: join(folder, "cache"),
      sharedFolder: join(folder, "shared"),
      mirror: "",
      backOffSeconds: 0.005,
      progress: new Writable({ write: (chunk, _, done) => (log.push(`${chunk}`), done()) }),
    };
    using _ = withSettings({ PARTIAL_NER_OFFLINE: undefined, PARTIAL_NER_MIRROR: undefined });
    try {
      await body({ options, folder, origin, requests, log });
    } finally {
      server.closeAllConnections();
      await once(server.close(), "close");
    }
  });
}

testFetching("a download is announced, and is cached", "pinned", async (world) => {
  assert.deepEqual(await fetchCorpusFile(PATH, world.options), BYTES);
  assert.deepEqual(await fetchCorpusFile(PATH, world.options), BYTES);
  assert.deepEqual(world.requests, ["pinned"]);
  assert.match(world.log.join(""), /Downloading JNLPBA\/train\.tsv \(\d+ kB\)/);
});

testFetching("sources are tried in order, and corrupt ones are named", "pinned", async (world) => {
  const options = { ...world.options, mirror: join(world.folder, "mirror") };
  const places = [options.cacheFolder, options.mirror, options.sharedFolder]
    .map((root) => join(root, PATH));
  for (const place of places) await writeAtomically(place, TEXT);
  for (const [i, place] of places.entries()) {
    assert.deepEqual(world.requests, []);
    await writeAtomically(place, TEXT.toUpperCase());
    world.log.length = 0;
    assert.deepEqual(await fetchCorpusFile(PATH, options), BYTES);
    const named = world.log.flatMap((line) => /Passed over (.*) \(corrupt/.exec(line)?.[1] ?? []);
    assert.deepEqual(named, places.slice(0, i + 1));
  }
  assert.deepEqual(world.requests, ["pinned"]);
  assert.equal(await Deno.readTextFile(places[0]), TEXT);
});

testFetching("PARTIAL_NER_MIRROR may be a URL", "pinned", async ({ options, origin, requests }) => {
  using _ = withSettings({ PARTIAL_NER_MIRROR: `${origin}/mirror/` });
  assert.deepEqual(await fetchCorpusFile(PATH, { ...options, mirror: undefined }), BYTES);
  assert.deepEqual(requests, ["mirror"]);
});

const FAILURES = {
  corrupt: /corrupt: its SHA-256/,
  short: /cut off at 5 of 23 bytes/,
  long: /longer than 23 bytes/,
  dropped: /cut off at \d of 23 bytes/,
  stalled: /stalled for 0.3 s/,
  silent: /stalled for 0.3 s/,
  missing: /HTTP 404/,
  busy: /HTTP 503/,
};
for (const [server, cause] of Object.entries(FAILURES)) {
  const patience = cause.source.startsWith("stalled") ? { stallSeconds: 0.3 } : {};
  testFetching(`a ${server} download fails in one line, and leaves nothing`, server, async (w) => {
    await assert.rejects(fetchCorpusFile(PATH, { ...w.options, ...patience }), (error: Error) => {
      assert.equal(error.name, "CorpusUnavailable");
      assert.match(error.message, /^Cannot get JNLPBA.*cache.*shared.*PARTIAL_NER_MIRROR.*$/);
      assert.match(error.message, cause);
      return true;
    });
    assert.deepEqual([...Deno.readDirSync(w.folder)], []);
    // On a busy machine, a request that is given up may never have arrived.
    const retries = w.log.filter((line) => line.includes("trying again")).length;
    assert.equal(retries, ["corrupt", "long", "missing"].includes(server) ? 0 : 3);
  });
}

for (const [server, visits] of Object.entries({ flaky: 3, seconds: 2 })) {
  testFetching(`a download waits, and tries again: ${server}`, server, async (world) => {
    assert.deepEqual(await fetchCorpusFile(PATH, world.options), BYTES);
    assert.equal(world.requests.length, visits);
  });
}

testFetching("only a machine with no network at all is NoNetwork", "pinned", async (world) => {
  const { fetch } = globalThis;
  /** The pinned URL fails as Deno's `fetch` does, with these words. */
  async function failure(words: string, mirror = ""): Promise<Error> {
    const cause = new Error(`error sending request: client error (Connect): ${words}`);
    globalThis.fetch = (url, init) =>
      `${url}`.includes("/pinned/")
        ? Promise.reject(new TypeError("fetch failed", { cause }))
        : fetch(url, init);
    try {
      return await fetchCorpusFile(PATH, { ...world.options, mirror }).catch((error) => error);
    } finally {
      globalThis.fetch = fetch;
    }
  }
  const noRoute = "tcp connect error: Network is unreachable (os error 101)";
  assert.ok(await failure(noRoute) instanceof NoNetwork);
  assert.ok(await failure("dns error: failed to lookup address information") instanceof NoNetwork);
  assert.deepEqual(world.log, []);
  assert.equal((await failure(noRoute, `${world.origin}/busy`)).name, "CorpusUnavailable");
  assert.equal((await failure("tcp connect error: Connection refused")).name, "CorpusUnavailable");
  assert.match((await failure("invalid peer certificate: UnknownIssuer")).message, /CA_STORE/);
});

testFetching("a broken mirror gives way to the pinned URL", "pinned", async (world) => {
  const mirror = `${world.origin}/dropped`;
  assert.deepEqual(await fetchCorpusFile(PATH, { ...world.options, mirror }), BYTES);
  assert.match(world.log.join(""), /Passed over http.*dropped/);
});

testFetching("a cache that cannot be written is only a warning", "pinned", async (world) => {
  await Deno.writeTextFile(world.options.cacheFolder, "a file, not a folder");
  assert.deepEqual(await fetchCorpusFile(PATH, world.options), BYTES);
  assert.match(world.log.join(""), /warning: Cannot write/);
});

testFetching("offline, the pinned URL is left alone", "pinned", async ({ options, requests }) => {
  await assert.rejects(
    fetchCorpusFile(PATH, { ...options, download: false }),
    /downloading is off/,
  );
  assert.equal(await findDataset("jnlpba", options), undefined);
  using _ = withSettings({ PARTIAL_NER_OFFLINE: "1" });
  await assert.rejects(fetchCorpusFile(PATH, options), /^NoNetwork: .*downloading is off/);
  assert.deepEqual(requests, []);
});

testFetching("a dataset that was loaded can then be found", "pinned", async ({ options }) => {
  const dataset = await loadDataset("jnlpba", options);
  assert.deepEqual(dataset.test[0].spans, [{ start: 0, end: 1, type: "protein" }]);
  assert.deepEqual(dataset.hashes, datasetHashes("jnlpba", options));
  assert.deepEqual(await findDataset("jnlpba", options), dataset);
});
