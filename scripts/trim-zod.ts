import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** esbuild drops what is unused of a namespace only where that is imported as one. Most of zod is its translations. */
export const trimZod: Plugin = {
  name: "zod",
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace('import { z } from "zod"', 'import * as z from "zod"'),
      loader: "ts",
    })),
};
