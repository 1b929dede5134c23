/**
 * The inner loop of skip-gram with negative sampling (Mikolov et al. 2013), in AssemblyScript.
 * It uses no fused multiply-add, whose rounding depends on the processor, so that a seed gives the
 * same bits on every machine.
 */

let wordCount: u64 = 0;
let rowBytes: usize = 0;
let window: u64 = 0;
let negatives: usize = 0;
let state: u64 = 0;
let unused: usize = 0; // the first address not yet allocated

// The caller's tables.
let inputs: usize = 0; // f32 [words × dimensions]: the word vectors
let keepChances: usize = 0; // f32 [words]: the chance that a token survives subsampling
let noiseChances: usize = 0; // f32 [words]: with the aliases, the noise distribution
let noiseAliases: usize = 0; // i32 [words]

let outputs: usize = 0; // f32 [tables × words × dimensions]: words as things to predict

// One pair's scratch space.
let targets: usize = 0; // usize [1 + negatives]: rows of `outputs`, the true word first
let steps: usize = 0; // f32 [1 + negatives]: rate × (label − σ(input · target))
let change: usize = 0; // f32 [dimensions]: what the input gains
let mean: usize = 0; // f32 [dimensions]: a word as the mean of its pieces

/** Frees everything that was allocated. */
export function reset(): void {
  unused = __heap_base;
}

/** The address of `count` zeroed four-byte numbers. */
export function allocate(count: usize): usize {
  const address = (unused + 63) & ~63;
  unused = address + 4 * count;
  const missingPages = i32(unused >> 16) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) unreachable();
  memory.fill(address, 0, 4 * count);
  return address;
}

/** `dimensions` is a multiple of 8, which is how many floats one turn of a vector loop takes. */
export function configure(
  words: usize,
  dimensions: usize,
  widestWindow: u32,
  negativeCount: usize,
  seed: u32,
  outputTables: usize,
): void {
  wordCount = words;
  rowBytes = 4 * dimensions;
  window = widestWindow;
  negatives = negativeCount;
  state = seed;
  outputs = allocate(outputTables * words * dimensions);
  targets = allocate(1 + negatives);
  steps = allocate(1 + negatives);
  change = allocate(dimensions);
  mean = allocate(dimensions);
}

export function useTables(vectors: usize, keep: usize, chances: usize, aliases: usize): void {
  inputs = vectors;
  keepChances = keep;
  noiseChances = chances;
  noiseAliases = aliases;
}

/** The high 32 bits of Knuth's 64-bit linear congruential generator. */
function draw(): u64 {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32;
}

function drawBelow(count: u64): usize {
  return usize((draw() * count) >> 32);
}

function happens(chance: f32): bool {
  return f64(draw()) < f64(chance) * 4294967296.0;
}

function drawNoise(): usize {
  const word = drawBelow(wordCount);
  const alias = load<usize>(noiseAliases + 4 * word);
  return select(word, alias, happens(load<f32>(noiseChances + 4 * word)));
}

function dot(a: usize, b: usize): f32 {
  let low = f32x4.splat(0);
  let high = f32x4.splat(0);
  for (const end = a + rowBytes; a < end; a += 32, b += 32) {
    low = f32x4.add(low, f32x4.mul(v128.load(a), v128.load(b)));
    high = f32x4.add(high, f32x4.mul(v128.load(a, 16), v128.load(b, 16)));
  }
  const sum = f32x4.add(low, high);
  return f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1) +
    (f32x4.extract_lane(sum, 2) + f32x4.extract_lane(sum, 3));
}

/** to += factor × row. */
function addScaled(to: usize, factor: f32, row: usize): void {
  const wide = f32x4.splat(factor);
  for (const end = to + rowBytes; to < end; to += 32, row += 32) {
    v128.store(to, f32x4.add(v128.load(to), f32x4.mul(wide, v128.load(row))));
    v128.store(to, f32x4.add(v128.load(to, 16), f32x4.mul(wide, v128.load(row, 16))), 16);
  }
}

/**
 * One gradient step up log σ(input · word) + Σ log σ(−input · noise), for the rows of one output
 * `table`. The input's own step is added to `change`.
 */
function learnToPredict(input: usize, table: usize, word: usize, rate: f32): void {
  store<usize>(targets, table + word * rowBytes);
  let end: usize = 4;
  for (let k: usize = 0; k < negatives; k++) {
    const noise = drawNoise();
    if (noise == word) continue;
    store<usize>(targets + end, table + noise * rowBytes);
    end += 4;
  }
  // All the products come first, so that the processor fetches their scattered rows together.
  for (let k: usize = 0; k < end; k += 4) {
    store<f32>(steps + k, dot(input, load<usize>(targets + k)));
  }
  for (let k: usize = 0; k < end; k += 4) {
    const sigmoid: f32 = 1 / (1 + Mathf.exp(-load<f32>(steps + k)));
    store<f32>(steps + k, rate * (f32(k == 0) - sigmoid));
  }
  for (let k: usize = 0; k < end; k += 4) {
    addScaled(change, load<f32>(steps + k), load<usize>(targets + k));
  }
  for (let k: usize = 0; k < end; k += 4) {
    addScaled(load<usize>(targets + k), load<f32>(steps + k), input);
  }
}

function learnPair(neighbour: usize, centre: usize, rate: f32): void {
  const input = inputs + neighbour * rowBytes;
  memory.fill(change, 0, rowBytes);
  learnToPredict(input, outputs, centre, rate);
  addScaled(input, 1, change);
}

/** Learns from `sentence`, i32 [length], and overwrites it. */
export function learnSentence(sentence: usize, length: i32, rate: f32): void {
  // Frequent words are dropped before windows are taken, which brings far words within reach.
  let sampled = 0;
  for (let t = 0; t < length; t++) {
    const word = load<usize>(sentence + 4 * t);
    if (happens(load<f32>(keepChances + 4 * word))) store<usize>(sentence + 4 * sampled++, word);
  }
  for (let t = 0; t < sampled; t++) {
    // A window of random width counts near neighbours more often than far ones.
    const reach = 1 + i32(drawBelow(window));
    for (let n = max(0, t - reach); n <= min(sampled - 1, t + reach); n++) {
      if (n != t) learnPair(load<usize>(sentence + 4 * n), load<usize>(sentence + 4 * t), rate);
    }
  }
}

/**
 * As `learnSentence`, but `inputs` are pieces of words: word w is the mean of the rows listed from
 * `lists[w]` up to `lists[w + 1]`, which are addresses. It predicts its neighbours with an output
 * table for each offset. Words numbered past those tables are too rare to be predicted.
 */
export function learnFromPieces(sentence: usize, length: i32, rate: f32, lists: usize): void {
  const reach = i32(window);
  const tableBytes = usize(wordCount) * rowBytes;
  for (let t = 0; t < length; t++) {
    const word = load<usize>(sentence + 4 * t);
    const first = load<usize>(lists + 4 * word);
    const end = load<usize>(lists + 4 * word + 4);
    if (!happens(load<f32>(keepChances + 4 * word)) || first == end) continue;
    memory.fill(mean, 0, rowBytes);
    memory.fill(change, 0, rowBytes);
    for (let at = first; at < end; at += 4) {
      addScaled(mean, 4 / f32(end - first), inputs + load<usize>(at) * rowBytes);
    }
    for (let n = max(0, t - reach); n <= min(length - 1, t + reach); n++) {
      const neighbour = load<usize>(sentence + 4 * n);
      if (n == t || neighbour >= usize(wordCount)) continue;
      const table = outputs + usize(n - t + reach - i32(n > t)) * tableBytes;
      learnToPredict(mean, table, neighbour, rate);
    }
    for (let at = first; at < end; at += 4) addScaled(inputs + load<usize>(at) * rowBytes, 1, change);
  }
}
