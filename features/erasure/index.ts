export { erase } from "./erase.ts";
export { type Forgotten, forgetting } from "./feature.ts";
