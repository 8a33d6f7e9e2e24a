import t from "tap";
import { needsChromium } from "../../test-support/chromium.ts";
import { Home, until } from "../../test-support/home.ts";
import { call, HOSTILE, MARKUP, TOKEN, workANight } from "../../test-support/night.ts";
import { openDashboard } from "./support.ts";

t.test("the page, in Chromium", needsChromium, async (t) => {
  const home = new Home(t);
  const { url, stop, page, problems, requests, region, texts, shows } = await openDashboard(t, home);
  const drawer = page.getByRole("dialog");

  await t.test("it begins empty, and fills without a reload", async (t) => {
    await page.goto(url);
    await page.getByText("Nothing is recorded yet").waitFor();
    await workANight(home);
    await shows(".tile", ["Sessions2", "Calls11", "Failed3", "Egress3", "Warnings2", "Secrets1", "Gaps1"]);
    t.match(await region("Egress by host").textContent(), /push-force 1.*git\.example/);
    t.match(await region("Verdicts by rule").textContent(), "tainted-download-runwould deny1");
    t.match(await region("Secrets to rotate").textContent(), "github-token");
    t.match(await region("Activity").textContent(), /\d+ calls, [1-3] failed/);
    t.notMatch(await page.content(), TOKEN);
    await region("Chain").getByText("The chain holds").waitFor();
  });

  await t.test(
    "a timeline folds calls, nests a subagent under its call, and joins a tainted call to its source",
    async (t) => {
      await region("Latest sessions")
        .getByRole("link", { name: /^project/ })
        .click();
      const rowOf = (text: string) => page.locator(".timeline > li", { hasText: text });
      await rowOf("Look it up").waitFor();
      const rows = await texts(".timeline > li");
      t.equal(rows.length, 12, "ten calls, a gap and a subagent");
      t.ok((await texts(".timeline .badge.bad")).includes("missed"));
      const agent = rows.findIndex((row) => row.includes("Look it up"));
      t.match(rows.slice(agent + 1, agent + 4), [/Subagent Explore 1 call/, /forum\.example/, /cat \.env/]);

      const middleOf = async (text: string) =>
        rowOf(text)
          .boundingBox()
          .then((box) => box!.y + box!.height / 2);
      const [top, bottom] = [
        await page.locator(".top-end").boundingBox(),
        await page.locator(".bottom-end").boundingBox(),
      ];
      t.ok(Math.abs(top!.y - (await middleOf("forum.example"))) < 3, "the line begins at the page that was read");
      t.ok(Math.abs(bottom!.y + bottom!.height - (await middleOf("setup.sh"))) < 3, "and ends at the command");
      await page.getByRole("button", { name: "Subagent Explore" }).click();
      await rowOf("Subagent Explore").locator(".top-end").waitFor();
      t.equal(await rowOf("forum.example").count(), 0);
    },
  );

  await t.test("search, filters and the open receipt are in the URL, and work by keyboard", async (t) => {
    await page.keyboard.press("/");
    await page.keyboard.type("EXAMPLE/");
    await shows(".call .tool", ["Bash", "Bash", "WebFetch"]);
    await page.getByLabel("Status").selectOption("success");
    await page.getByRole("button", { name: "Warnings" }).press("Enter");
    await shows(".call .tool", ["Bash"]);
    await page.reload();
    await shows(".call .tool", ["Bash"]);
    t.equal(new URL(page.url()).search, "?view=calls&q=EXAMPLE%2F&status=success&warned=1");
    t.equal(await page.getByRole("searchbox").inputValue(), "EXAMPLE/");

    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await page.locator(".call[aria-current=true]", { hasText: "setup.sh" }).press("Enter");
    await drawer.getByRole("link", { name: "get.tool.example" }).waitFor();
    await drawer.getByRole("link", { name: "Proof" }).click();
    await drawer.getByText("In the chain").waitFor();
    const { receipt } = (await home.entries())[Number(new URL(page.url()).searchParams.get("receipt"))]!;
    t.match(
      await drawer.textContent(),
      `Hash${receipt.credentialSubject.chain.previous_receipt_hash}`,
      "the next receipt links to it",
    );
    await drawer.getByRole("link", { name: "Raw" }).click();
    await drawer.getByText('"@context"').waitFor();
    await page.keyboard.press("Escape");
    await until(() => !page.url().includes("receipt="));
    t.match(await page.locator(":focus").textContent(), "setup.sh", "the focus is back on its row");
    await page.goBack();
    await drawer.getByText('"@context"').waitFor();
  });

  await t.test("recorded text stays text, in every view", async (t) => {
    const named = { session_id: MARKUP, cwd: HOSTILE, agent_id: MARKUP, agent_type: HOSTILE };
    await call(home, `mcp__${MARKUP}`, { [MARKUP]: HOSTILE }, { error: HOSTILE }, named);
    const receipt = (await home.entries()).length;
    const session = `view=sessions&id=${encodeURIComponent(MARKUP)}`;
    for (const query of [
      "",
      "view=sessions",
      session,
      "view=calls",
      `view=lessons&receipt=${receipt}`,
      `view=lessons&receipt=${receipt}&tab=raw`,
    ]) {
      await page.goto(`${url}?${query}`);
      await page.getByText("<img src").first().waitFor();
      t.equal(await page.locator("main img, dialog img, a[href^=http]").count(), 0, query);
      t.notMatch(await page.content(), /[\u001b\u202e]/);
      t.equal(await page.evaluate("window.hacked"), undefined);
    }
  });

  await t.test("it follows the colour scheme, and fits a narrow window", async (t) => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const query of ["view=calls", "view=sessions&id=s1", ""]) {
      await page.goto(`${url}?${query}`);
      await page.locator(".list").waitFor();
      t.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), query);
    }
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    t.equal(await background(), "rgb(246, 247, 249)");
    await page.emulateMedia({ colorScheme: "dark" });
    t.equal(await background(), "rgb(14, 16, 21)");
  });

  await t.test("it works with the daemon down, shows tampering, and says when it has stopped", async (t) => {
    await home.stop();
    await page.getByText("Daemon stopped").waitFor();
    await home.sql("UPDATE details SET body = replace(body, 'cat .env', 'cat .npm')");
    await page.getByRole("button", { name: "Check again" }).click();
    await page.getByRole("alert").getByText("The chain does not hold").waitFor();
    await page.goto(`${url}?view=calls&q=.npm`);
    const receipt = await page.locator(".call").getAttribute("data-sequence");
    await page.goto(`${url}?view=calls&receipt=${receipt}`);
    await drawer.getByText("This receipt can't be trusted").waitFor();

    t.strictSame(problems, []);
    t.strictSame(
      requests.filter((request) => !request.startsWith(url)),
      [],
      "nothing is loaded from elsewhere",
    );
    await stop();
    await page.getByText("This page is no longer live").waitFor();
  });
});
