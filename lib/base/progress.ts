/** The progress bar of every command. */
import { SingleBar } from "cli-progress";
import prettyMilliseconds from "pretty-ms";

export function duration(seconds: number): string {
  // Or an hour and 14 seconds is "1h 14s", which reads as a slip for "1h 14m".
  const step = seconds < 3600 ? 1 : 60;
  const rounded = Math.round(seconds / step) * step;
  return prettyMilliseconds(Math.max(1, rounded) * 1000, { unitCount: 2 });
}

/**
 * One line at the foot of a terminal, by default on standard error. It leaves nothing in a log, so
 * a caller prints its milestones itself.
 */
export class ProgressBar implements Disposable {
  #bar?: SingleBar;

  constructor(private readonly stream?: NodeJS.WritableStream) {}

  /**
   * Draws the bar at `share`, from 0 to 1, and then the text. With no share there is only the text.
   */
  show(text: string, share?: number): void {
    if (this.#bar) return this.#bar.update(share ?? 0, { text });
    // A single bar redraws when it is updated. Several need a timer, and training never yields to one.
    this.#bar = new SingleBar({
      format: share === undefined ? "{text}" : "{bar} {percentage}% {text}",
      barsize: 20,
      clearOnComplete: true,
      // Or a kill would leave the terminal with its wrapping turned off.
      linewrap: true,
      stream: this.stream,
    });
    this.#bar.start(1, share ?? 0, { text });
  }

  /** Takes the line away until the next `show`. Call it before printing. */
  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  [Symbol.dispose](): void {
    this.clear();
  }
}
