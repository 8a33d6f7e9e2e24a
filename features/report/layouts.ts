import { columns, printable, type Style, shortened, styled } from "../../common/terminal.ts";
import { withCommas } from "../../receipt/text.ts";
import { REPORT_LIMITS } from "./limits.ts";
import type { Cell, Line, Section } from "./section.ts";

const TONES: Record<NonNullable<Section["tone"]>, Style> = { good: "green", warning: "yellow", bad: "red" };

type Quote = (recorded: string) => string;

function lineText(line: Line, quote: Quote): string {
  return line.map((part) => (typeof part === "string" ? part : quote(printable(part.recorded)))).join("");
}

function cellText(cell: Cell, quote: Quote): string {
  if (typeof cell !== "object") return typeof cell === "number" ? withCommas(cell) : cell;
  return quote(printable(shortened(cell.recorded, REPORT_LIMITS.cellLength)));
}

export function inTerminal(sections: Section[]): string[] {
  const asIs: Quote = (text) => text;
  const blocks = sections.map(({ title, tone, lines, table, remarks = [] }) => {
    const rows = table ? [table.heading.map((name) => name.toUpperCase()), ...table.rows] : [];
    const laidOut = columns(rows.map((row) => row.map((cell) => cellText(cell, asIs))));
    const body = [
      ...lines.map((line) => lineText(line, asIs)),
      ...laidOut.map((row, at) => (at === 0 ? styled("dim", row) : row)),
      ...remarks.map((line) => styled("dim", `- ${lineText(line, asIs)}`)),
    ];
    return [styled("bold", tone ? styled(TONES[tone], title) : title), ...body.map((line) => `  ${line}`)];
  });
  // Sections that are only a title stand together.
  return blocks.flatMap((block, at) =>
    at > 0 && block.length + (blocks[at - 1]?.length ?? 0) > 2 ? ["", ...block] : block,
  );
}

/** In a code span nothing is a link, an image, a tag or a mention. */
function codeSpan(text: string): string {
  if (text.trim() === "") return text;
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? " " : "";
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** A bar stays outside the spans: within one, renderers disagree on whether `\\|` ends the cell. */
function codeInCell(text: string): string {
  return text.split("|").map(codeSpan).join("\\|");
}

function markdownTable({ heading, rows }: NonNullable<Section["table"]>): string {
  const rule = heading.map((_, at) => (typeof rows[0]?.[at] === "number" ? "--:" : "---"));
  const cells = rows.map((row) => heading.map((_, at) => cellText(row[at] ?? "", codeInCell)));
  return [heading, rule, ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export function inMarkdown(sections: Section[]): string[] {
  const blocks = sections.flatMap(({ title, lines, table, remarks = [] }, at) => [
    `${at === 0 ? "#" : "##"} ${title}`,
    ...lines.map((line) => lineText(line, codeSpan)),
    ...(table ? [markdownTable(table)] : []),
    ...(remarks.length > 0 ? [remarks.map((line) => `- ${lineText(line, codeSpan)}`).join("\n")] : []),
  ]);
  return [blocks.join("\n\n")];
}
