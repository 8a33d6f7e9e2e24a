export { type ChainCheck, checkInFull, checkScope } from "./chain-check.ts";
export { describeCheck } from "./check-words.ts";
export { readCheckpoint } from "./checkpoint-folder.ts";
export { checkpoints } from "./checkpoints.ts";
export { describeVerification } from "./describe.ts";
export { verifyFile } from "./file.ts";
export { auditHome } from "./home.ts";
