// The little of Node that the reader of shell commands uses, for the browser.
import type { Encoding } from "../../../receipt/primitives.ts";
import { decode } from "./primitives.ts";

function normalize(path: string): string {
  const root = path.startsWith("/") ? "/" : "";
  const parts: string[] = [];
  for (const part of path.split("/").filter((name) => name !== "" && name !== ".")) {
    if (part !== "..") parts.push(part);
    else if (parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (!root) parts.push(part);
  }
  const plain = root + parts.join("/") || ".";
  return path.endsWith("/") && plain !== "/" ? `${plain}/` : plain;
}

export const posix = { normalize };

/** Its caller wants only the text. */
export const Buffer = {
  from: (text: string, encoding: Encoding): string => new TextDecoder().decode(decode(text, encoding)),
};
