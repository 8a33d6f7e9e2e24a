import { readdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { ROOT } from "../../test-support/shared.ts";
import { needsSiteAnd, openPage, serveSite } from "./support.ts";

t.test("the manual, on a phone", needsSiteAnd("chrome"), async (t) => {
  const { origin } = await serveSite(t);
  const { page, problems } = await openPage(t, "chrome");

  for (const name of ["receipt-format", "verification", "bundles", "verifier", "details", "backup", "report"]) {
    await page.goto(`${origin}/${name}/`);
    const cut = await page.evaluate(`[document.documentElement, ...document.querySelectorAll("table")]
      .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent.slice(0, 40))`);
    t.same(cut, [], `nothing of ${name} is cut off`);
  }

  const pages = readdirSync(join(ROOT, "site/src/content/docs")).map((file) => `/${file.replace(/\.mdx?$/, "/")}`);
  const listed = await page.$$eval(".sidebar-content li a", (links) => links.map((link) => link.pathname));
  t.same(listed.sort(), pages.map((path) => path.replace("/index/", "/")).sort(), "the sidebar has every page");

  const firstHit = async (words: string) => {
    await page.goto(origin);
    await page.locator("button[data-open-modal]:enabled").click();
    await page.locator(".pagefind-ui__search-input").fill(words);
    await page.waitForSelector(".pagefind-ui__result-link");
    return page.$eval(".pagefind-ui__result", (hit) => `${hit.querySelector("a")!.pathname} ${hit.textContent}`);
  };
  t.match(await firstHit("uninstall"), /^\/setup\/.*--remove/s);
  t.match(await firstHit("restore"), /^\/backup\//);
  t.same(problems, []);
});
