export { activeSetups, allSetups, beginCoverage, covers, endCoverage, readSetups, type Setup } from "./setups.ts";
