import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { hookOf, LONG_AGO, setUpAt, Transcript } from "../../features/recovery/test/support.ts";
import { needsChromium } from "../../test-support/chromium.ts";
import { until } from "../../test-support/home.ts";
import { recordingHome } from "../../test-support/project.ts";
import { FIRST_PROMPT, workInShop } from "../../test-support/shop.ts";
import { openDashboard, startUi } from "./support.ts";

const DAY_MS = 86_400_000;

t.test("a session, in Chromium", needsChromium, async (t) => {
  const home = await recordingHome(t);
  const { session } = await workInShop(home);
  await session.story();
  const { page, url, problems, region, texts, shows } = await openDashboard(t, home, { timezoneId: "UTC" });
  const marked = (turn: string, text: string) =>
    region(turn).locator(".call[aria-current=true]", { hasText: text }).waitFor();
  const isInView = (selector: string) =>
    page.locator(selector).evaluate((part) => {
      const [{ top, bottom }, window] = [part.getBoundingClientRect(), part.ownerDocument.defaultView!];
      return top >= 0 && bottom <= window.innerHeight;
    });
  const hits = (words: string) => page.goto(`${url}?view=calls&q=${encodeURIComponent(words)}`);

  await t.test("it is titled by its first prompt, and told turn by turn", async (t) => {
    await page.goto(url);
    await region("Latest sessions").getByRole("link", { name: FIRST_PROMPT }).click();
    await shows("h1", [FIRST_PROMPT]);
    const part = (turn: string, name: string) => region(turn).getByRole("region", { name }).textContent();
    t.match(await part("Turn 1", "Changes"), /src\/total\.js.*-  return Math\.floor.*\+  return Math\.round/);
    t.match(await part("Turn 1", "Checks"), /failed.*not ok 7.*passed/s);
    t.match(await part("Turn 1", "Commits"), /new tax rateafter a failed check.*Round totals half upby/);
    t.match(await part("Turn 2", "Checks"), /unknown.*\| tail/);
    t.match(await part("Turn 2", "Reply"), "Nothing is committed yet");
    t.strictSame(await texts(".outcome h2"), ["5 files changed", "2 commits"]);
  });

  await t.test("a file, a commit and a search hit each lead to their call, marked, in its turn", async (t) => {
    await region("5 files changed").getByRole("link", { name: "src/legacy.js" }).click();
    await marked("Turn 2", "rm src/legacy.js");
    t.ok(await isInView(".call[aria-current=true]"));
    await page.goto(url);
    await region("Latest commits").getByRole("link", { name: "Round totals half up" }).click();
    await marked("Turn 1", "git commit -qam 'Round totals");
    await hits("currency.js@2");
    await page.locator(".call").click();
    await marked("Turn 2", "npm install");
    await hits("src/tax.js");
    await page.getByRole("link", { name: "Calls that touched this path" }).click();
    await page.locator(".call", { hasText: "cd src && cat tax.js" }).click();
    await marked("Turn 1", "cat tax.js");
  });

  await t.test("a shell call's risk fits its command", async (t) => {
    for (const [command, risk] of Object.entries({ "cat tax.js": "low", "echo draft": "medium" })) {
      await hits(`"${command}"`);
      const receipt = await page.locator(".call").getAttribute("data-sequence");
      await page.goto(`${url}?view=sessions&receipt=${receipt}`);
      t.match(await page.locator(".facts").textContent(), `Risk${risk}: `);
      t.match((await home.cli("show", receipt!)).stdout, new RegExp(`Risk +${risk}: `));
    }
  });

  await t.test("Back leads to the place that was left", async () => {
    await page.goto(`${url}?view=sessions&id=${session.id}`);
    await region("Turn 2").getByRole("link", { name: "git mv" }).click();
    const top = await page.evaluate<number>("scrollY");
    await page.getByRole("dialog").getByRole("link", { name: "claude-code" }).click();
    await until(async () => (await texts("h1")).join() === "Calls" && (await page.evaluate("scrollY")) === 0);
    await page.goBack();
    await until(async () => top > 0 && (await page.evaluate("scrollY")) === top);
  });

  await t.test("a bundle is told as its home tells it", async (t) => {
    await home.cli("bundle", "--session", session.id, "--details", "--content", "--output", "shop.json");
    writeFileSync(join(home.folder, "key.pem"), (await home.cli("key", "show")).stdout);
    const file = await startUi(t, home, "--from", "shop.json", "--key", "key.pem");
    const told: unknown[] = [];
    for (const address of [file.url, url]) {
      await page.goto(`${address}?view=sessions&id=${session.id}`);
      told.push(await page.locator(".session-body").textContent());
      if (address === file.url) t.match(await region("Evidence").textContent(), /^Verified/);
    }
    t.equal(told[1], told[0]);
  });

  await t.test("a bundle without details still counts its commits", async (t) => {
    await home.cli("bundle", "--session", session.id, "--output", "bare.json");
    const file = await startUi(t, home, "--from", "bare.json");
    await page.goto(`${file.url}?view=sessions&id=${session.id}`);
    await shows(".outcome h2", ["At least 1 file changed", "2 commits"]);
    await page.goto(url);
  });

  await t.test("a call that was missed stands in its own turn once it is recovered", async (t) => {
    setUpAt(home, LONG_AGO);
    const transcript = new Transcript(home, "s1");
    const ask = async (prompt: string) => {
      transcript.time = Date.now();
      transcript.prompt(prompt);
      await home.hook({ hook_event_name: "UserPromptSubmit", prompt });
    };
    const run = async (id: string) => {
      transcript.time = Date.now();
      transcript.call(id).say();
      for (const event of ["PreToolUse", "PostToolUse"]) await home.hook(hookOf(event, id));
    };
    await ask("First");
    await home.stop();
    await run("missed");
    await home.start();
    await ask("Second");
    await run("seen");
    await page.goto(`${url}?view=sessions&id=s1`);
    await home.cli("reconcile");
    await region("Turn 1").getByText("echo missed").waitFor();
    await shows(".timeline .badge.good", ["recovered", "recovered"]);
    t.equal(await page.locator(".timeline .bad").count(), 0);
    await page.goto(url);
    await shows(".tile:last-child", ["Gaps2all recovered"]);
  });

  await t.test("older work that is imported later stands below today's, with its dates", async (t) => {
    const command = `cat ${"deep/".repeat(80)}last-file.txt`;
    const transcript = new Transcript(home, "old", { time: LONG_AGO - 9 * DAY_MS }).prompt("An old task");
    for (let at = 0; at < 510; at++) transcript.call(`old-${at}`);
    transcript.time += 2 * DAY_MS;
    transcript.call("late", { command });
    for (let at = 0; at < 30; at++) transcript.call(`later-${at}`);
    await home.cli("import", transcript.say().path);
    await page.goto(`${url}?view=sessions`);
    await shows(".session strong", ["First", FIRST_PROMPT, "project"]);
    await page.goto(`${url}?view=calls&calls=1`);
    t.equal(await page.locator(".call .summary").first().textContent(), "echo seen");

    await page.setViewportSize({ width: 390, height: 700 });
    await hits(command);
    await page.goto(`${url}?view=sessions&receipt=${await page.locator(".call").getAttribute("data-sequence")}`);
    await page.getByRole("dialog").getByRole("link", { name: "old", exact: true }).click();
    await marked("Turn 1", "last-file.txt");
    t.ok(await isInView(".call[aria-current=true]"), "a receipt's Session link leads to its call, on any page");
    t.match(await texts(".pager span"), ["Page 2 of 2"]);
    t.match(await texts(".turn > header time, .timeline .day"), [/^Feb 20, 2026/, "Feb 22, 2026"]);
    const isCut = (part) => part.scrollWidth > part.clientWidth || part.getBoundingClientRect().right > 390;
    t.notOk(await page.locator("[aria-current=true] .summary").evaluate(isCut), "a command's end shows on a phone");
  });

  t.strictSame(problems, []);
});
