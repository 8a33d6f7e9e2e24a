import { build } from "esbuild";
import { builtFile, PACKAGE_ROOT } from "../common/package.ts";

const PAGE = "dashboard/page";

/** Returns the files that went into the page. */
export async function buildDashboard(): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: [`${PAGE}/main.tsx`, `${PAGE}/styles/main.css`, `${PAGE}/index.html`, `${PAGE}/icon.svg`],
    entryNames: "[name]",
    outdir: builtFile("dashboard/public"),
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}
