export { tableHeading, tableRow } from "./call-table.ts";
export { gather, type Report } from "./gather.ts";
export { inMarkdown, inTerminal } from "./layouts.ts";
export { REPORT_LIMITS } from "./limits.ts";
export { outlineOf } from "./outline.ts";
