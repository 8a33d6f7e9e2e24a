export { pathsNamedBy } from "./paths.ts";
