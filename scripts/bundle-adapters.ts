import type { Plugin } from "esbuild";
import { AGENTS } from "../hosts/agents.ts";

const imports = AGENTS.map(({ id }, index) => `import { host as host${index} } from "./${id}/adapter.ts";\n`);
const contents = `${imports.join("")}export const HOSTS = [${AGENTS.map((_, index) => `host${index}`).join(", ")}];`;

/** Loaded by their ids, the adapters would be some twenty more files for the daemon to read at each start. */
export const bundleAdapters: Plugin = {
  name: "adapters",
  setup: (build) => build.onLoad({ filter: /\/hosts\/adapters\.ts$/ }, () => ({ contents })),
};
