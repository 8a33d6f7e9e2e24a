// Bundles test files, and tap with them, so that they start with no loader.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../scripts/build-programs.ts";
import { ROOT } from "./shared.ts";

const BUILT = join(ROOT, ".tap/built");
/** These look for files of their own beside their code. */
const UNBUNDLED = ["esbuild", "playwright-core", "puppeteer-core"];

/** Where the bundle of a source file is, given its path from the root. */
export const bundleOf = (file: string) => join(BUILT, file.replace(/\.ts$/, ".js"));

export async function buildTests(files: string[]) {
  rmSync(BUILT, { recursive: true, force: true });
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: files,
    outdir: BUILT,
    external: [...BUNDLE_OPTIONS.external, ...UNBUNDLED],
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
  });
  // Decoding the maps of the libraries would double the time that a file takes to start.
  for (const [path, { inputs }] of Object.entries(metafile.outputs)) {
    const sources = Object.keys(inputs);
    if (sources.length > 0 && sources.every((source) => source.includes("node_modules/")))
      rmSync(join(ROOT, `${path}.map`));
  }
}
