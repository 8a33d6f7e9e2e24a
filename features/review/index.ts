export { outlineOfReview } from "./outline.ts";
export { sessionsBehind } from "./sessions-behind.ts";
export { type CommitVerification, verifyCommits } from "./verify-commits.ts";
