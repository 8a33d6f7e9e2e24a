export { readKey } from "./public-key.ts";
export { type Rotated, rotation } from "./rotation.ts";
export { createTeamKey, parseTeamKey, readTeamKey, secretIn, writePrivateKey } from "./team-key.ts";
export { vouching } from "./vouching.ts";
