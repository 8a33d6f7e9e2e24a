// What calls came to, over any number of sessions: for the report and the dashboard.
export { type CommitMade, type Commits, commitsMadeBy } from "./commits.ts";
export { type ChangedFile, filesChangedBy } from "./files.ts";
export { type InstalledPackage, packagesOf } from "./packages.ts";
export { type TitledSession, titledSessions } from "./sessions.ts";
