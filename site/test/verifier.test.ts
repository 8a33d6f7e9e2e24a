import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import t, { type Test } from "tap";
import { pemOf } from "../../receipt/public-key.ts";
import { needsChromium, openPage } from "../../test-support/chromium.ts";
import { recordSessions } from "../../test-support/evidence.ts";
import { ROOT } from "../../test-support/shared.ts";

const SITE = join(ROOT, "site/dist");
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const HOSTILE = "<img src=x onerror=window.ran=1>";
const unbuilt = !existsSync(SITE) && "the site is not built: run `npm ci && npm run build` in site/";

async function serve(t: Test) {
  const seen: string[] = [];
  const server = createServer(async (request, response) => {
    seen.push(`${request.method} ${request.url}`);
    const path = join(SITE, request.url!.replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "image/svg+xml" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.teardown(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as any).port}`, seen };
}

t.test("the site's verifier, in Chromium", { skip: needsChromium.skip || unbuilt }, async (t) => {
  const { home, bundle, pem } = await recordSessions(t, HOSTILE);
  const [text, exported] = [await bundle(HOSTILE, "--details"), (await home.cli("export")).stdout];
  const { origin, seen } = await serve(t);
  const { page, problems, requests } = await openPage(t);
  await page.goto(`${origin}/verifier/`);

  const verdict = async (action: () => Promise<unknown>) => {
    await page.evaluate(`document.getElementById("verdict").dataset.state = "working"`);
    await action();
    const output = page.locator("#verdict:not([data-state=working])");
    return `${await output.getAttribute("data-state")} ${await output.innerText()}`;
  };
  const choose = (content: string, name = "file.json") =>
    verdict(() => page.setInputFiles("#evidence", { name, mimeType: "text/plain", buffer: Buffer.from(content) }));
  const drop = async (...contents: string[]) => {
    const dataTransfer = await page.evaluateHandle(`(() => {
      const transfer = new DataTransfer();
      for (const text of ${JSON.stringify(contents)}) transfer.items.add(new File([text], "dropped"));
      return transfer;
    })()`);
    return verdict(() => page.dispatchEvent(".drop", "drop", { dataTransfer }));
  };

  const unpinned = await choose(text, `${HOSTILE}.json`);
  t.match(unpinned, /^unconfirmed .*6 receipts of session/s);
  t.ok(unpinned.includes(`session ${HOSTILE}`), "recorded text stays text");
  t.same([await page.locator("#verdict img").count(), await page.evaluate("window.ran")], [0, undefined]);

  t.match(await drop(pem, text), /^valid Verified/, "a bundle and its key, dropped together");
  const cut = JSON.parse(text);
  cut.receipts.pop();
  t.match(await choose(JSON.stringify(cut)), /^invalid .*left out at the end/s);
  t.match(await choose(text.replace("echo step-2", "echo step-9")), /^invalid .*details are not those/s);
  t.match(await choose("not evidence"), /^unreadable /);
  t.match(await drop(text, exported), /^unreadable .*one file at a time/s);

  const lines = exported.split("\n");
  const edited = lines.with(4, lines[4]!.replace("Bash", "Read")).join("\n");
  t.match(await choose(edited), /^invalid .*Receipt 5: its signature/s);
  t.match(await choose(`\ufeff${lines.join("\r\n")}`), new RegExp(`^valid .*holds: ${lines.length - 1} receipts`, "s"));
  t.match(await verdict(() => page.fill("#key", pemOf(new Uint8Array(32).fill(9)))), /^invalid .*Receipt 1:/s);
  t.match(await verdict(() => page.fill("#key", "nonsense")), /^unreadable .*PEM/s);

  t.same(problems, []);
  t.same(
    requests.filter((url) => !url.startsWith(origin)),
    [],
    "no other origin is asked",
  );
  t.same(
    seen.filter((request) => !/^GET [\w/.-]+$/.test(request)),
    [],
    "nothing is uploaded",
  );
});
