export { lessonsOverview } from "./overview.ts";
