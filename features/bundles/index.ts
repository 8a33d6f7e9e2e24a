export { exportedLines } from "./export.ts";
export { statements } from "./statements.ts";
export { writeBundle } from "./write.ts";
