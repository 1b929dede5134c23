/** What the front page and its worker say to each other. */
import type { TextEntity } from "../../../tagger/entities.ts";
import type { SavedFigure } from "../figure_steps.ts";
import type { MethodScores } from "./training.ts";

export const MOST_CHARACTERS = 20_000;

export type DemoRequest = { type: "tag"; model: string; text: string } | {
  type: "train";
  seed: number;
};

export type DemoMessage =
  /** The worker has loaded, and a request can no longer be lost. */
  | { type: "ready" }
  | { type: "tagged"; model: string; text: string; entities: TextEntity[] }
  /** `caption` says what is being learnt from. */
  | { type: "epoch"; caption: string; results: MethodScores[]; chart: SavedFigure }
  | { type: "trained"; results: MethodScores[] }
  | { type: "failed"; message: string };
