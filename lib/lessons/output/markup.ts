/** Text stays text: a string is always escaped, and markup comes only from the `markup` tag. */

/** Numeric entities, which HTML and Plotly both read. A bare `$` would start maths in Plotly. */
function escapeText(text: string): string {
  return text.replace(/[&<>"'$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** HTML, or Plotly's subset of it, which is used without escaping. */
export class Markup {
  constructor(readonly source: string) {}
}

/** A string shows as typed. For markup, write markup`E<sub>all</sub>`. */
export type Text = string | Markup;

/** Whatever the `markup` tag can interpolate. */
export type Content = Text | number | readonly Content[];

/** Content as HTML: strings are escaped, and lists are joined. */
export function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  return Array.isArray(content) ? content.map(sourceOf).join("") : escapeText(String(content));
}

/**
 * HTML whose interpolated strings are escaped, and lists joined. It is not named `html`, because
 * `deno fmt` adds white space to templates with that tag.
 */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, i) => source + sourceOf(contents[i - 1]) + part));
}

/** `text` without its tags and entities, for a terminal. */
export function plainOf(text: Text): string {
  if (typeof text === "string") return text;
  return text.source.replace(/<br>/g, " ").replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)));
}
