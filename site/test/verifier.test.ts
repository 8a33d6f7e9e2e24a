import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t, { type Test } from "tap";
import { startUi } from "../../dashboard/test/support.ts";
import { pemOf } from "../../receipt/public-key.ts";
import { recordSessions } from "../../test-support/evidence.ts";
import { until } from "../../test-support/home.ts";
import { recordingHome } from "../../test-support/project.ts";
import { FIRST_PROMPT, workInShop } from "../../test-support/shop.ts";
import { startWitness } from "../../test-support/witness.ts";
import { type BrowserName, needsSiteAnd, openPage, PHONE, serveSite } from "./support.ts";

const HOSTILE = "<img src=x onerror=window.ran=1>";
const { home, bundle, pem } = await recordSessions(t, HOSTILE, 0);
const [text, exported] = [await bundle(HOSTILE, "--details"), (await home.cli("export")).stdout];
const [witness, stranger] = [await startWitness(t), await startWitness(t)];
witness.logKey = (await home.cli("key", "show", "--vkey")).stdout.trim();
home.configure(witness.config);
const cosigned = await bundle(HOSTILE);
const teamPem = (await home.cli("key", "create", "team.key")).stdout;
await home.cli("key", "vouch", "--key", "team.key", "--name", "ada");
const vouched = [await bundle(HOSTILE), (await home.cli("export")).stdout];

const shop = await recordingHome(t);
const { session } = await workInShop(shop);
await session.story();
await shop.cli("bundle", "--session", session.id, "--details", "--content", "--output", "shop.json");
await shop.cli("bundle", "--session", session.id, "--output", "bare.json");
const [work, bare, shopPem] = [
  readFileSync(join(shop.folder, "shop.json"), "utf8"),
  readFileSync(join(shop.folder, "bare.json"), "utf8"),
  readFileSync(shop.paths.publicKey, "utf8"),
];
const dashboard = await startUi(t, shop);

async function testVerifier(t: Test, browser: BrowserName) {
  const { origin, seen } = await serveSite(t);
  const { page, problems, requests } = await openPage(t, browser);
  await page.goto(`${origin}/verifier/`);

  /** The verdict that takes the place of the one before. */
  const verdict = async (action: () => Promise<unknown>) => {
    await page.$eval("#verdict", (output) => output.replaceChildren());
    await action();
    await page.waitForSelector("#verdict:not([data-state=working], :empty)");
    return page.$eval("output#verdict", (output) => `${output.dataset.state} ${output.innerText}`);
  };
  const choose = (content: string, name = "file.json") => {
    const path = join(mkdtempSync(join(home.folder, "chosen-")), name);
    writeFileSync(path, content);
    return verdict(async () => (await page.$("input#evidence"))!.uploadFile(path));
  };
  const drop = (...contents: string[]) =>
    verdict(() =>
      page.evaluate(`(() => {
        const dataTransfer = new DataTransfer();
        for (const text of ${JSON.stringify(contents)}) dataTransfer.items.add(new File([text], "dropped"));
        document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      })()`),
    );
  const fillKey = (content: string, id = "key") =>
    verdict(() =>
      page.$eval(
        `textarea#${id}`,
        (box, value) => Object.assign(box, { value }).dispatchEvent(new Event("input")),
        content,
      ),
    );

  const unpinned = await choose(text, `${HOSTILE}.json`);
  t.match(unpinned, /^unconfirmed .*6 receipts of session/s);
  t.ok(unpinned.includes(`session ${HOSTILE}`), "recorded text stays text");
  t.same([(await page.$$("#verdict img")).length, await page.evaluate("window.ran")], [0, undefined]);

  t.match(await drop(pem, text), /^valid Verified/, "a bundle and its key, dropped together");
  const cut = JSON.parse(text);
  cut.receipts.pop();
  t.match(await choose(JSON.stringify(cut)), /^invalid .*left out at the end/s);
  t.match(await choose(text.replace("echo step-2", "echo step-9")), /^invalid .*details are not those/s);
  t.match(await choose(text.replace('"status"', '"status":"failure","status"')), /^invalid .*"status" twice/s);
  const holed = JSON.parse(text);
  holed.receipts.splice(1, 1);
  t.match(await choose(JSON.stringify(holed)), /^invalid .*Receipt 3: it is missing/s);
  for (const other of ["not evidence", "", '{"name":"shop"}', '{"type":"user"}\n{"type":"assistant"}\n']) {
    t.match(await choose(other), /^unreadable .*This is not evidence/s);
  }
  t.match(await drop(text, exported), /^unreadable .*one file at a time/s);

  const lines = exported.split("\n");
  const edited = lines.with(3, lines[3]!.replace("Bash", "Read")).join("\n");
  t.match(await choose(edited), /^invalid .*Receipt 4: its signature/s);
  t.match(await choose(lines[2]!), /^valid .*receipt 3 holds, taken alone/s);
  t.match(await choose(`\ufeff${lines.join("\r\n")}`), new RegExp(`^valid .*holds: ${lines.length - 1} receipts`, "s"));
  t.match(await fillKey(pemOf(new Uint8Array(32).fill(9))), /^invalid .*Receipt 1:/s);
  t.match(await fillKey("nonsense"), /^unreadable .*PEM/s);
  t.match(await choose(`# The laptop's key\r\n${pem}`, "key.pem"), /^valid /, "a key with a comment, given later");

  t.match(await choose(pem, "key.pem"), /^waiting .*key alone is not evidence/s, "the key in the file's place");
  t.match(await fillKey(lines[0]!), /^unreadable .*swapped/s, "and then the file in the key's");
  t.match(await drop(text, pem), /^valid /);
  t.match(await fillKey(lines[0]!), /^unreadable .*swapped/s, "the file in the key's place");
  t.match(await choose(pem, "key.pem"), /^waiting /, "and then the key in the file's");

  await page.evaluate("scrollTo(0, 0)");
  t.match(await choose(text, `${"long".repeat(30)}.json`), /^valid /);
  for (const part of ["#verdict", "#key"]) {
    const { x, y, width, height } = (await (await page.$(part))!.boundingBox())!;
    t.ok(x >= 0 && x + width <= PHONE.width && y >= 0 && y + height <= PHONE.height, `${part} is in view on a phone`);
  }
  t.ok(await page.$eval("#verdict", (output) => output.scrollWidth <= output.clientWidth), "no text is cut off");

  for (const file of vouched) t.match(await drop(file, teamPem), /^valid .*as machine ada, by .*the pinned key/s);
  t.match(await choose(text), /^invalid .*nor one that the pinned key vouches for/s);
  await fillKey(pem);

  t.match(await choose(cosigned), /^valid .*takes a witness's key/s);
  t.match(
    await fillKey(witness.key, "witnesses"),
    /^valid .*witness\.example fixed the history up to receipt \d+, by 2/s,
  );
  t.match(await fillKey(stranger.key, "witnesses"), /^invalid .*cosigned none/s);

  await fillKey("", "witnesses");
  // Puppeteer's own waiting does not notice a change inside a shadow root.
  const partAt = (selector: string) => until(() => page.$(selector));
  const textOf = async (selector: string) => (await partAt(selector)).evaluate((part) => part.textContent);
  const click = async (selector: string) => (await partAt(selector)).evaluate((link: any) => link.click());
  t.match(await drop(work, shopPem), /^valid /);
  t.equal(await textOf("#sessions >>> h1"), FIRST_PROMPT);
  const told = await textOf("#sessions >>> .session-body");
  await click("#sessions >>> .outcome a");
  t.match(await textOf("#sessions >>> .call[aria-current=true]"), "git mv", "a file leads to its call");
  await click("#sessions >>> .call[aria-current=true]");
  t.match(await textOf("#sessions >>> dialog pre"), "git mv docs/tax.md", "and that to its receipt");
  t.match(await textOf("#sessions >>> dialog"), "medium: it can change files", "whose risk fits the command");
  t.match(await drop(work.replace("Totals are", "Totals aren't")), /^invalid /);
  t.notOk(await page.$("#sessions >>> h1"), "nothing is shown of a file that fails");
  t.match(await drop(bare), /^valid /);
  t.match(await textOf("#sessions >>> .outcome"), /^At least 1 file changed.*2 commits.*left out/);

  t.same(problems, []);
  t.same(
    requests.filter((url) => !url.startsWith(origin) && !url.startsWith("data:")),
    [],
    "no other origin is asked",
  );
  t.same(
    seen.filter((request) => !/^GET [\w/.-]+$/.test(request)),
    [],
    "nothing is uploaded",
  );

  await page.goto(`${dashboard.url}?view=sessions&id=${session.id}`);
  t.equal(told, await textOf(".session-body"), "the dashboard tells the session in the same words");
}

t.test("the verifier, in Chromium", needsSiteAnd("chrome"), (t) => testVerifier(t, "chrome"));
t.test("the verifier, in Firefox", needsSiteAnd("firefox"), (t) => testVerifier(t, "firefox"));
