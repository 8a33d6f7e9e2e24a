import t from "tap";
import { needsChromium } from "../../test-support/chromium.ts";
import { Home, until } from "../../test-support/home.ts";
import { call, TOKEN, workANight } from "../../test-support/night.ts";
import { openDashboard } from "./support.ts";

t.test("the overview, in Chromium", needsChromium, async (t) => {
  const home = new Home(t);
  const { page, url, region, texts, shows } = await openDashboard(t, home);
  const alert = (text: string | RegExp) => page.getByRole("alert").filter({ hasText: text }).waitFor();
  const session = { session_id: "3b2b564e-0d1c-4f7a" };

  await t.test("it leads with a stopped daemon that is missing calls", async (t) => {
    await call(home, "Bash", { command: "ls" });
    await page.goto(url);
    await alert("The daemon is stopped, and has missed 2 events");
    t.notMatch(await page.locator("main").textContent(), "receipts setup");
  });

  await t.test("setup and doctor make no session", async (t) => {
    await home.start();
    await home.cli("setup", "claude-code");
    await home.cli("doctor");
    await page.goto(`${url}?view=sessions`);
    await shows(".total", ["0 sessions"]);
    const probes = (await home.entries()).filter(({ runtime }) => runtime.channel === "claude-code");
    t.strictSame(
      probes.map(({ receipt }) => receipt.issuer.session_id),
      [undefined, undefined],
    );
    await home.stop();
  });

  await t.test("each figure opens exactly its calls, with their total", async (t) => {
    await workANight(home);
    for (const command of [`curl -H "Authorization: ${TOKEN}" "$URL"`, `git push "https://${TOKEN}@git.example/a"`])
      await call(home, "Bash", { command }, {}, session);
    await page.goto(url);
    await until(async () => (await texts(".tile")).length > 0 && (await texts("[aria-busy=true]")).length === 0);
    t.match(await texts(".tile"), ["Sessions3", "Calls13", "Failed3", "Egress5", /Warnings[1-9]/, "Secrets1", "Gaps3"]);
    const figures = await page
      .locator(".tile, .classes a, .pair .panel-rows a")
      .evaluateAll((links) =>
        links.map((link) => [link.getAttribute("href"), link.querySelector("strong, .count")!.textContent]),
      );
    t.match(figures.join(" "), /host=%28unknown%29,1 .*rule=.*secret=[^,]+,3 .*cause=/);
    for (const [href, figure] of figures) {
      await page.locator(`a[href="${href}"]`).first().click();
      const total = await page.locator(".total", { hasText: /\d/ }).textContent();
      const rows = await page.locator(".call, .session, .whole .panel-rows a").count();
      t.strictSame([total!.split(" ")[0], `${rows}`], [figure, figure], href!);
      await page.goBack();
    }
  });

  await t.test("what the screen shows is found", async () => {
    const found = { "3b2b564e": 2, "push-force": 1, "tainted by": 1, [`ls ${"-la x ".repeat(3000)}`]: 0 };
    for (const [words, count] of Object.entries(found)) {
      await page.goto(`${url}?view=calls&q=${encodeURIComponent(words)}`);
      await shows(".total", [`${count} result${count === 1 ? "" : "s"}`]);
    }
  });

  await t.test("secrets that were erased are not said never to have been seen", async (t) => {
    await page.goto(url);
    for (const id of ["s1", session.session_id]) await home.cli("forget", "--session", id);
    const panel = () => region("Secrets to rotate").textContent();
    await until(async () => (await panel())!.includes("Secrets were seen in 3 calls whose details are erased"));
    t.notMatch(await panel(), "no credential");
    await shows(".tile:nth-child(6)", ["Secrets0and others, with no details"]);
  });

  await t.test("once an edited receipt was opened, every view says so and names it", async () => {
    await home.stop();
    await region("Chain").getByText("The chain holds").waitFor();
    const [{ sequence }] = await home.list("--session", "s2");
    await home.sql(`UPDATE receipts SET body = replace(body, '"Bash"', '"Read"') WHERE sequence = ?`, [sequence]);
    await page.goto(`${url}?view=sessions&receipt=${sequence}`);
    await alert("This receipt can't be trusted");
    for (const query of ["", "view=sessions", "view=sessions&id=s2", "view=calls"]) {
      await page.goto(`${url}?${query}`);
      await alert(new RegExp(`The chain does not hold.*Receipt ${sequence}\\b`));
    }
  });
});
