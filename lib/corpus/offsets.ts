/** Files count characters as Python does, in code points. JavaScript counts an emoji as two. */

const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

export function countCodePoints(text: string): number {
  return text.length - (text.match(SURROGATE_PAIR)?.length ?? 0);
}

/** From an offset in code points to one in UTF-16 units; undefined past the end of `text`. */
export function unitsAt(text: string): (offset: number) => number | undefined {
  if (countCodePoints(text) === text.length) return (at) => at <= text.length ? at : undefined;
  const units = [0];
  for (const character of text) units.push(units.at(-1)! + character.length);
  return (offset) => units[offset];
}

/** From UTF-16 units to code points. Offsets must be asked for in rising order. */
export function codePointCursor(text: string): (units: number) => number {
  let passed = 0, codePoints = 0;
  return (units) => codePoints += countCodePoints(text.slice(passed, passed = units));
}
