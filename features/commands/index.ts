export type { RecordedCall } from "./invocations.ts";
export { INSTALLING_TEXTS, type Package, packagesInstalledBy } from "./packages.ts";
export { pathsNamedBy } from "./paths.ts";
export { riskOf } from "./risk.ts";
