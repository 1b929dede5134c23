/**
 * What Shift-Tab shows. Deno's language server reads the cells that have run as one module, so it
 * knows the type and doc comment of any name: ours, a package's, or the student's own.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { projectPath } from "../../base/files.ts";
import { serialQueue } from "../../base/queue.ts";
import { parseCell } from "./cell_parser.ts";

/** How long Shift-Tab waits for the language server, before it shows `NOT_READY`. */
const TIMEOUT_MS = 1500;
const NOT_READY = "Still reading the library's types. Ask again in a few seconds.";

// The parts of the Language Server Protocol's answers that we read.
type MarkupContent = { value: string };
type Hover = { contents: MarkupContent };
type SignatureHelp = {
  signatures: { label: string; documentation?: MarkupContent }[];
  activeSignature?: number;
};

async function startLanguageServer() {
  const child = spawn(Deno.execPath(), ["lsp", "--quiet"], { stdio: ["pipe", "pipe", "ignore"] });
  const server = createMessageConnection(child.stdout, child.stdin);
  const exited = once(child, "exit").then(() => server.dispose()); // Rejects what is unanswered.
  server.listen();
  await server.sendRequest("initialize", {
    processId: Deno.pid, // The server ends when this process does.
    rootUri: pathToFileURL(projectPath("/")).href,
    // A client that can ask for diagnostics is sent none unasked, which saves checking the types.
    capabilities: { textDocument: { diagnostic: {} } },
    initializationOptions: {
      enable: true,
      config: projectPath("deno.json"),
      lint: false,
      documentPreloadLimit: 0,
    },
  });
  await server.sendNotification("initialized", {});
  // Never on disk. It is in the notebook's folder for the sake of relative imports.
  const uri = pathToFileURL("$cells.ts").href;
  let version = 0;
  await server.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId: "typescript", version, text: "" },
  });
  return {
    /** Markdown on the name at `offset` of a module's `text`, or else on the call around it. */
    async describe(text: string, offset: number): Promise<string | undefined> {
      await server.sendNotification("textDocument/didChange", {
        textDocument: { uri, version: ++version },
        contentChanges: [{ text }],
      });
      const lines = text.slice(0, offset).split("\n");
      const position = { line: lines.length - 1, character: lines.at(-1)!.length };
      const ask = <T>(method: string) =>
        server.sendRequest<T | null>(`textDocument/${method}`, { textDocument: { uri }, position });
      const hover = await ask<Hover>("hover");
      if (hover) return hover.contents.value;
      const help = await ask<SignatureHelp>("signatureHelp");
      const call = help?.signatures[help.activeSignature ?? 0];
      return call && `\`\`\`ts\n${call.label}\n\`\`\`\n${call.documentation?.value ?? ""}`;
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

function parses(source: string): boolean {
  try {
    return !!parseCell(source);
  } catch {
    return false;
  }
}

export class Signatures implements AsyncDisposable {
  /** Oldest first. */
  #cells = new Set<string>();
  /** Started by the first question, since it takes seconds and 300 MB. */
  #server?: ReturnType<typeof startLanguageServer>;
  readonly #enqueue = serialQueue();

  /** One question at a time, since they share a document. A server that fails is replaced. */
  #describe(text: string, offset: number): Promise<string | undefined> {
    return this.#enqueue(async () => {
      try {
        this.#server ??= startLanguageServer();
        return await (await this.#server).describe(text, offset);
      } catch (error) {
        await this[Symbol.asyncDispose]();
        throw error;
      }
    });
  }

  /** Takes note of a cell that has run. */
  remember(source: string): void {
    this.#cells.delete(source);
    this.#cells.add(source);
  }

  /** Help by media type, if there is any. As in Jupyter's protocol, `cursor` counts code points. */
  async at(source: string, cursor: number): Promise<Record<string, string> | undefined> {
    // Of two declarations of a name, TypeScript believes the first, so the newest cell leads. One
    // that is half written would swallow those after it, and goes last.
    const others = [...this.#cells].reverse().map((cell) => `${cell}\n;\n`).join("");
    const [before, after] = parses(source) ? ["", `\n;\n${others}`] : [others, ""];
    const offset = before.length + [...source].slice(0, cursor).join("").length;
    const answer = this.#describe(`${before}${source}${after}\nexport {};`, offset);
    const found = await Promise.race([answer, sleep(TIMEOUT_MS, NOT_READY, { ref: false })]);
    if (!found) return;
    const markdown = found.replaceAll("```tsx", "```typescript").replace("(alias) ", "");
    return { "text/markdown": markdown, "text/plain": markdown.replace(/^```.*\n?/gm, "") };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#server?.then((server) => server[Symbol.asyncDispose](), () => {});
    this.#server = undefined;
  }
}
