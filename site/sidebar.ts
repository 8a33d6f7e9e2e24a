// Every page is in the sidebar. The tens of its `sidebar.order` choose its group, and a page with none goes last.
import { readdirSync, readFileSync } from "node:fs";

const PAGES = new URL("./src/content/docs/", import.meta.url);
const GROUPS = ["Record", "Read", "Prove and protect", "Guard", "Extend", "Share", "Reference"];
const LAST = GROUPS.length * 10 - 1;

const pages = readdirSync(PAGES)
  .map((file) => ({
    slug: file.replace(/\.mdx?$/, ""),
    order: Math.min(Number(/\border: (\d+)/.exec(readFileSync(new URL(file, PAGES), "utf8"))?.[1] ?? LAST), LAST),
  }))
  .sort((one, other) => one.order - other.order);

export const sidebar = GROUPS.map((label, tens) => ({
  label,
  items: pages.filter(({ order }) => Math.floor(order / 10) === tens).map(({ slug }) => slug),
}));
