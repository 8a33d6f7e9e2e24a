export { readKey } from "./public-key.ts";
export { type Rotated, rotation } from "./rotation.ts";
