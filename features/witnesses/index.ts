export { cosignedCheckpoints } from "./cosigned.ts";
export { catchUpWitnesses, witnessedFor } from "./for-bundle.ts";
