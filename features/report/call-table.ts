import { printable, type Style, shortened, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import type { Content } from "../../receipt/types.ts";
import { appearanceOf, briefOf, nameOf, remarksOn } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";

const STATUS_STYLES: Record<Call["status"], Style> = { success: "green", failure: "red", pending: "yellow" };
const SUMMARY_WIDTH = 200;
const WIDTHS = [19, 8, 11, 10, 16];

/** The widths are fixed, so that rows can be printed as they come. A long cell moves the rest of its row. */
function cells(sequence: string, ...rest: string[]): string[] {
  return [sequence.padStart(7), ...rest.map((cell, at) => cell.padEnd(WIDTHS[at] ?? 0))];
}

export function tableHeading(): string {
  return styled("dim", [...cells("SEQ", "TIME", "SESSION", "AGENT", "STATUS", "TOOL OR EVENT"), "WHAT"].join("  "));
}

export function tableRow(call: Call, content?: Content): string {
  const session = printable(call.session_id?.slice(0, 8) ?? "");
  const { status, standing } = appearanceOf(call);
  const row = cells(
    `${call.sequence}`,
    localTime(call.time),
    session,
    printable(call.agent ?? ""),
    printable(standing),
    shortened(printable(nameOf(call)), 60),
  );
  row[4] = styled(STATUS_STYLES[status] ?? "dim", row[4] ?? "");

  const remarks = remarksOn(call).map((remark) => `[${printable(remark)}]`);
  const used = row.join("  ").length + remarks.join(" ").length;
  const width = process.stdout.isTTY ? Math.max(process.stdout.columns - used + 6, 40) : SUMMARY_WIDTH;
  const summary = printable(briefOf(call, width, content));
  return [...row, summary, styled("cyan", remarks.join(" "))]
    .filter((cell) => cell !== "")
    .join("  ")
    .trimEnd();
}
