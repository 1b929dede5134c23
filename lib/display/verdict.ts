/** How the result of checking an exercise reads. */
import { markup } from "./markup.ts";
import { callout } from "./notes.ts";
import { DISPLAY, type Displayable, htmlBundle, plainGrid } from "./output.ts";

export interface Outcome {
  readonly status: "passed" | "failed" | "not attempted";
  readonly message: string;
  /** Named values: the inputs of a failing case, then `expected` and `actual`. */
  readonly rows?: readonly (readonly [name: string, value: string])[];
}

export interface Verdict extends Outcome, Displayable {
  /** Everything that the notebook shows, as plain text. */
  readonly text: string;
}

const LOOKS = {
  "passed": { mark: "✓", word: "correct", tone: "success" },
  "failed": { mark: "✗", word: "not yet", tone: "failure" },
  "not attempted": { mark: "○", word: "not attempted", tone: "info" },
} as const;

export function verdictOf(exercise: { title: string; hint?: string }, outcome: Outcome): Verdict {
  const { status, message, rows = [] } = outcome;
  const { mark, word, tone } = LOOKS[status];
  const heading = `${mark} ${exercise.title}: ${word}.`;
  const details = plainGrid(rows);
  const hint = status === "failed" && exercise.hint ? `Hint: ${exercise.hint}` : "";
  const text = [`${heading} ${message}`, details, hint].filter(Boolean).join("\n");
  const style = "font-family:monospace;white-space:pre-wrap;margin:6px 0";
  const body = markup`<b>${heading}</b> ${message}${
    details && markup`<div style="${style}">${details}</div>`
  }${hint && markup`<div>${hint}</div>`}`;
  return { ...outcome, text, [DISPLAY]: () => htmlBundle(callout(body, tone), text) };
}
