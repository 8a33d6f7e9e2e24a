import { fileURLToPath } from "node:url";
import { build } from "esbuild";

await build({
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
