const granted = (["read", "write", "env", "run", "net", "sys", "ffi"] as const)
  .every((name) => Deno.permissions.querySync({ name }).state === "granted");

/** A test that a bare `deno test` shows as ignored. It gets a scratch folder, removed after it. */
export function testWithPermissions(
  name: string,
  body: (folder: string, context: Deno.TestContext) => void | Promise<void>,
  { ignore = false } = {},
): void {
  Deno.test(name, { ignore: ignore || !granted }, async (context) => {
    const folder = await Deno.makeTempDir({ prefix: "partial-ner " });
    try {
      await body(folder, context);
    } finally {
      await Deno.remove(folder, { recursive: true });
    }
  });
}
