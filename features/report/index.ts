export { tableHeading, tableRow } from "./call-table.ts";
export { gather, type Report } from "./gather.ts";
export { inMarkdown, inTerminal } from "./layouts.ts";
export { REPORT_LIMITS } from "./limits.ts";
export { findingSections, outlineOf } from "./outline.ts";
export { type Cell, capped, type Line, recorded, type Section } from "./section.ts";
