/** The part of Node's `process` that we ask. Deno has it too, and browsers do not. */
interface Process {
  cpuUsage(): { user: number; system: number };
  memoryUsage(): { rss: number };
}

/** The processor time so far and the resident memory, or zeros where a runtime does not tell. */
export function usage(): { cpuSeconds: number; megabytes: number } {
  const { process } = globalThis as { process?: Partial<Process> };
  const { user = 0, system = 0 } = process?.cpuUsage?.() ?? {};
  return {
    cpuSeconds: (user + system) / 1e6,
    megabytes: (process?.memoryUsage?.().rss ?? 0) / 1e6,
  };
}
