import { Option } from "commander";
import { wholeNumber } from "./command.ts";

/** `useful` is the most that gain anything. Every number gives the same result. */
export function threadsOption(useful: number): Option {
  return new Option("--threads <n>", "the most threads to use; results do not depend on it")
    .argParser(wholeNumber(1, 1024))
    .default(Math.min(navigator.hardwareConcurrency, useful), `every core, up to ${useful}`);
}
