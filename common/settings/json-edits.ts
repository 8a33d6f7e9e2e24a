import type { Node } from "jsonc-parser";

/**
 * Edits of JSON text that touch nothing but the member in question, so that adding and then removing one gives
 * the same bytes back. jsonc-parser's own `modify` reformats the neighbouring lines.
 */

const endOf = (node: Node): number => node.offset + node.length;
export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const indentUnitOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

export function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** A line end, and the indentation of the line on which `node` starts. */
function breakBefore(text: string, node: Node): string {
  const line = text.slice(text.lastIndexOf("\n", node.offset) + 1, node.offset);
  return lineEndOf(text) + (/^[ \t]*/.exec(line)?.[0] ?? "");
}

function render(text: string, value: unknown, lineBreak: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll("\n", lineBreak);
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), render(text, value, breakBefore(text, node)));
}

/** Adds a last member to an object, or without `key` to an array. */
export function addMember(text: string, container: Node, value: unknown, key?: string): string {
  const outerBreak = breakBefore(text, container);
  const innerBreak = outerBreak + indentUnitOf(text);
  const member = innerBreak + (key === undefined ? "" : `${JSON.stringify(key)}: `) + render(text, value, innerBreak);
  const last = container.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`);
  const inside = container.offset + 1;
  return splice(text, inside, inside, container.length === 2 ? member + outerBreak : member);
}

/** The comments in the space between two members, without the comma there. */
function commentsIn(space: string): string {
  const rest = space.replaceAll(/(\/\/.*|\/\*[^]*?\*\/)|,/g, "$1");
  return rest.trim() === "" ? "" : rest;
}

export function removeMember(text: string, container: Node, member: Node): string {
  const members = container.children ?? [];
  const index = members.indexOf(member);
  const [previous, next] = [members[index - 1], members[index + 1]];
  if (previous)
    return splice(text, endOf(previous), endOf(member), commentsIn(text.slice(endOf(previous), member.offset)));
  if (next) return splice(text, member.offset, next.offset, commentsIn(text.slice(endOf(member), next.offset)));
  const [start, end] = [container.offset + 1, endOf(container) - 1];
  return splice(
    text,
    start,
    end,
    commentsIn(text.slice(start, member.offset)) + commentsIn(text.slice(endOf(member), end)),
  );
}

/** New items are laid out like the first one that is there: each on a line, or all on one. */
export function spliceFirstItems(text: string, array: Node, count: number, items: string[]): string {
  const [first, kept] = [array.children?.[0], array.children?.[count]];
  const start = first?.offset ?? array.offset + 1;
  const comma = first && text.slice(array.offset, start).includes("\n") ? `,${breakBefore(text, first)}` : ", ";
  const written = items.map((item) => JSON.stringify(item));
  if (kept) return splice(text, start, kept.offset, [...written, ""].join(comma));
  const last = array.children?.at(-1);
  const trailingComma = last && written.length === 0 && /^\s*,/.exec(text.slice(endOf(last), endOf(array)))?.[0];
  return splice(text, start, last ? endOf(last) + (trailingComma || "").length : start, written.join(comma));
}
