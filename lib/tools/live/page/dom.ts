/// <reference lib="dom" />
/** Making elements. Strings among the children are always text, never markup. */

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(
  text: string,
  press: () => unknown,
  attributes: Record<string, string> = {},
): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, text);
  // The second click of a double click would repeat the action, or hit whatever has moved under it.
  // It must not take the focus from where the first click put it, either.
  made.onmousedown = (event) => {
    if (event.detail > 1) event.preventDefault();
  };
  made.onclick = ({ detail }) => {
    if (detail <= 1) press();
  };
  return made;
}

/** A button that opens the browser's file chooser. */
export function chooser(
  text: string,
  attributes: Record<string, string>,
  take: (files: File[]) => unknown,
): HTMLElement[] {
  const input = element("input", { type: "file", hidden: "", ...attributes });
  input.onchange = () => {
    take([...input.files!]);
    input.value = ""; // So that the same file can be chosen again.
  };
  return [button(text, () => input.click()), input];
}

export function offerDownload(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Adds a script or a style sheet to the page, and waits for it. */
export function attach(asset: HTMLScriptElement | HTMLLinkElement): Promise<void> {
  return new Promise((resolve, reject) => {
    asset.onload = () => resolve();
    asset.onerror = () => reject(new Error("a file of the site did not load"));
    document.head.append(asset);
  });
}
