/** Running the extractor. Deno fetches its packages when it first starts, and never otherwise. */
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { projectPath, scratchFolder } from "../base/files.ts";
import { host } from "../base/host.ts";
import type { ExtractRequest, ExtractResponse } from "./protocol.ts";

/** Holds the hub's models, and every encoder's features. */
export const pretrainedCache = (): string =>
  host.setting("PARTIAL_NER_ENCODERS") ?? projectPath("data", "cache", "encoders");

/** ONNX Runtime's package has no build for Intel Macs. Without this check, it is fetched and then fails. */
export function platformFault({ os, arch }: { os: string; arch: string }): string | undefined {
  if (os !== "darwin" || arch !== "x86_64") return;
  return "ONNX Runtime has no build for Intel Macs; use Linux, as in a container, or on Apple " +
    "silicon install Deno's arm64 build";
}

/** Runs the extractor's process and waits for it, synchronously, since tagging is synchronous. */
export function extract(
  request: Omit<ExtractRequest, "downloads">,
): Exclude<ExtractResponse, { refusal: string }> {
  const refusal = (cause: string) =>
    new UserError(`Cannot use the encoder ${request.source}: ${cause}`);
  if (!host.hasProcesses || !("Deno" in globalThis)) {
    throw refusal("that takes Deno");
  }
  const fault = platformFault(Deno.build);
  if (fault) throw refusal(fault);
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") {
    throw refusal("it is a program, and starting one takes --allow-run");
  }
  using scratch = scratchFolder();
  const path = join(scratch.path, "request.json");
  Deno.writeTextFileSync(
    path,
    JSON.stringify({ ...request, downloads: join(pretrainedCache(), "models") }),
  );
  const [config, main] = ["deno.json", "main.ts"].map((file) =>
    projectPath("lib/features/extractor", file)
  );
  const { success, stdout } = new Deno.Command(Deno.execPath(), {
    // ONNX Runtime is native code, so no narrower permission would hold it.
    args: ["run", "-A", "--quiet", "--frozen", "--config", config, main, path],
    stdin: "null",
    stderr: "inherit",
  }).outputSync();
  if (!success) throw refusal("its process did not finish");
  const response: ExtractResponse = JSON.parse(
    new TextDecoder().decode(stdout).trim().split("\n").at(-1)!,
  );
  if ("refusal" in response) throw refusal(response.refusal);
  return response;
}
