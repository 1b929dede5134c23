/** Starts the user's own JupyterLab on the course, keeping all that it writes in the checkout. */
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import which from "which";
import { UserError } from "../base/errors.ts";
import { projectPath } from "../base/files.ts";

const INSTALL = "pip install jupyterlab plotly";

function environment(): Record<string, string> {
  const state = (name: string) => projectPath(".jupyter", "state", name);
  const first = (folder: string, variable: string) => ({
    [variable]: [folder, Deno.env.get(variable)].filter(Boolean).join(delimiter),
  });
  return {
    ...first(dirname(Deno.execPath()), "PATH"), // The kernel is this very Deno.
    ...first(projectPath(".jupyter"), "JUPYTER_PATH"),
    ...first(projectPath(".jupyter"), "JUPYTER_CONFIG_PATH"),
    JUPYTER_CONFIG_DIR: state("config"),
    JUPYTER_DATA_DIR: state("data"),
    JUPYTER_RUNTIME_DIR: state("runtime"),
    JUPYTERLAB_SETTINGS_DIR: state("settings"),
    JUPYTERLAB_WORKSPACES_DIR: state("workspaces"),
    IPYTHONDIR: state("ipython"),
  };
}

/** Gives JupyterLab's exit code. */
export async function runLab(args: string[]): Promise<number> {
  const [jupyter, lab] = ["jupyter", "jupyter-lab"].map((name) =>
    which.sync(name, { nothrow: true })
  );
  if (!jupyter || !lab) {
    throw new UserError(`JupyterLab is not on the PATH. Install it with: ${INSTALL}`);
  }
  const options = { cwd: projectPath(), env: environment() };
  const ask = async (...args: string[]) => {
    const { success, stdout, stderr } = await new Deno.Command(jupyter, { ...options, args })
      .output();
    const text = new TextDecoder().decode(success ? stdout : stderr).trim();
    if (success) return text;
    throw new UserError(`jupyter ${args[0]} failed: ${text.split("\n").at(-1)}`);
  };

  const folders: string[] = JSON.parse(await ask("--paths", "--json")).data;
  if (!folders.some((folder) => existsSync(join(folder, "labextensions", "jupyterlab-plotly")))) {
    console.error(`warning: Sliders need Plotly's renderer. Install it with: ${INSTALL}`);
  }

  const server = new Deno.Command(lab, { ...options, args }).spawn();
  // Ctrl-C reaches JupyterLab by itself, and we wait while it ends its kernels.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => server.kill());
  return (await server.status).code;
}
