import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Of the libraries in the bundle, whose licences ask that they go with it. */
const LICENCES = ["preact/LICENSE", "chart.js/LICENSE.md", "@kurkle/color/LICENSE"].map(
  (path) => `${path}\n\n${readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), "utf8")}`,
);

await build({
  footer: { js: `/*\n${LICENCES.join("\n")}*/` },
  absWorkingDir: fileURLToPath(new URL("../../dashboard/page", import.meta.url)),
  entryPoints: [{ in: "main.tsx", out: "main" }, { in: "styles/main.css", out: "main" }, "index.html", "icon.svg"],
  outdir: fileURLToPath(new URL("../dashboard/public", import.meta.url)),
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  logLevel: "warning",
});
