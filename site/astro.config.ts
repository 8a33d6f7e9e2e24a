import { fileURLToPath } from "node:url";
import starlight from "@astrojs/starlight";
import { defineConfig, passthroughImageService } from "astro/config";
import { sidebar } from "./sidebar.ts";

/** `receipt/` reaches its platform through one module, which has a twin for browsers. */
const primitives = {
  find: /^\.\/primitives\.ts$/,
  replacement: fileURLToPath(new URL("./src/verifier/primitives.ts", import.meta.url)),
};

/** A command's risk is worked out by the daemon's reader of commands, which takes a little from Node. */
const node = fileURLToPath(new URL("./src/verifier/node.ts", import.meta.url));
const withoutNode = {
  name: "without-node",
  transform: (code: string, file: string): string | undefined =>
    file.startsWith(fileURLToPath(new URL("../daemon/", import.meta.url)))
      ? `import { Buffer } from ${JSON.stringify(node)};${code.replace('"node:path"', JSON.stringify(node))}`
      : undefined,
};

export default defineConfig({
  integrations: [
    starlight({
      title: "tool-receipts",
      description: "Signed, hash-linked receipts for every tool call that a coding agent makes",
      sidebar,
      customCss: ["./src/theme.css"],
    }),
  ],
  image: { service: passthroughImageService() },
  vite: {
    // The verifier takes code from the folders beside this one, which need no install of their own for it.
    resolve: { alias: [primitives], dedupe: ["preact", "unbash"] },
    plugins: [withoutNode],
    worker: { plugins: () => [withoutNode] },
    server: { fs: { allow: [".."] } },
  },
});
