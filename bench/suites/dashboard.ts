import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type Browser, chromium } from "playwright-core";
import { CLI_PATH, PACKAGE_ROOT } from "../../common/package.ts";
import { Database } from "../../store/database.ts";
import type { Bench, BenchHome } from "../harness.ts";
import { untilIndexed } from "../indexed.ts";
import { describeTiming, elapsed, interleave, report, reportRatio, timingOf } from "../measure.ts";

const ROUNDS = 5;
const TARGET = { atMost: 1000 };
/** Starting a browser context keeps two cores busy for a while, which is no work of the page's. */
const TAB_SETTLES_MS = 1000;
/** Until the frame in which every panel has its answer. Playwright's own waiting looks only twice a second. */
const UNTIL_SHOWN = `new Promise((done) => {
  const look = () => document.querySelector(".card") && !document.querySelector("[aria-busy=true]") &&
    document.querySelector(".total")?.textContent !== "Counting…" && requestAnimationFrame(done);
  new MutationObserver(look).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  look();
})`;

const DAYS = 365;
const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString();

/** A search that matches nothing goes through the whole index. */
const PAGES = {
  "first page": "",
  "overview of all time": "period=all",
  "overview of a period that has all": `since=${daysAgo(2 * DAYS)}&until=${daysAgo(-1)}`,
  "all calls, with their total": "view=calls&calls=1",
  "a filter with no match": "view=calls&status=pending",
  "search, common words": "view=calls&q=npm+test",
  "search, no match": "view=calls&q=terraform+destroy",
  "search, common words that never meet": "view=calls&q=grep+edit+read",
  "search, a path whose parts are common": "view=calls&path=/home/dev/src",
  "search, a common word with a filter that has no match": "view=calls&q=src&status=pending",
  sessions: "view=sessions",
  secrets: "view=secrets",
  "a receipt and its proof": "view=sessions&receipt=500&tab=proof",
};
/** The slowest match nothing, or little, though the stored text is full of each of their parts. */
const SEARCHES = [
  ["--grep", "npm test"],
  ["--grep", "terraform"],
  ["--grep", "project helm"],
  ["--grep", "grep edit read"],
  ["--grep", '"project src"'],
  ["--grep", '"call by"'],
  ["--grep", "permission"],
  ["--grep", "denied"],
  ["--grep", "modified src/module-7.ts, by call 7"],
  ["--grep", "src", "--agent", "codex"],
  ["--path", "/home/dev/src"],
  ["--path", "home/dev"],
  ["--path", "src/src"],
  ["--path", "git"],
  ["--path", "src", "--grep", "edit grep"],
  ["--path", "src/module-7.ts"],
  ["--path", "nowhere.txt"],
  ["--path", "/home/dev/project/old/src"],
  ["--host", "api.example.com"],
  ["--project", "/home/dev/project"],
  ["--project", "/home/dev/other"],
  ["--project", "/home/dev/project", "--path", "/home/dev/src"],
  ["--agent", "codex"],
  ["--status", "pending"],
  ["--channel", "mcp"],
  ["--grep", "src", "--status", "pending"],
  ["--grep", "nope", "--status", "success"],
];

/** From asking for the page until all of it is shown, with a new server and a new tab. */
async function loadOnce(browser: Browser, home: BenchHome, query: string): Promise<number> {
  const ui = spawn(process.execPath, [CLI_PATH, "ui"], { env: home.env, stdio: ["ignore", "pipe", "inherit"] });
  const [[printed], page] = await Promise.all([once(ui.stdout, "data"), browser.newPage()]);
  try {
    await page.waitForTimeout(TAB_SETTLES_MS);
    const ms = await elapsed(async () => {
      await page.goto(`${/http\S+/.exec(String(printed))?.[0]}?${query}`, { waitUntil: "commit" });
      await page.evaluate(UNTIL_SHOWN);
    });
    const alerts = await page.getByRole("alert").allTextContents();
    if (alerts.length > 0) throw new Error(`The dashboard says: ${alerts.join()}`);
    return ms;
  } finally {
    await page.close();
    ui.kill();
    await once(ui, "close");
  }
}

async function timePages(browser: Browser, home: BenchHome, store: string): Promise<void> {
  const { stdout } = spawnSync(process.execPath, [CLI_PATH, "list", "--json", "--calls", "-n", "1"], { env: home.env });
  const session = `view=sessions&id=${JSON.parse(String(stdout)).session_id}`;
  for (const [name, query] of Object.entries({ ...PAGES, "a session": session })) {
    const samples: number[] = [];
    while (samples.length < ROUNDS) samples.push(await loadOnce(browser, home, query));
    const timing = timingOf(samples);
    report(`ui, ${name}, ${store}`, timing.median, "ms", TARGET, describeTiming(timing));
  }
}

/** As after an upgrade. It also brings the index of a cached store up to this build. */
async function timeIndexing(home: BenchHome, size: string): Promise<void> {
  const database = await Database.open(home.paths.store, "write");
  await database.exec("DELETE FROM search_index").finally(() => database.close());
  report(
    `list --grep with no match and no index, ${size}`,
    await elapsed(() => home.cli("list", "--grep", "terraform")),
    "ms",
  );
  const ms = await elapsed(async () => {
    await home.start();
    await untilIndexed(home.paths);
  });
  report(`The daemon indexes ${size}`, ms, "ms", undefined, `it then holds ${Math.round(home.daemonMegabytes())} MB`);
}

export default async function dashboardSuite(bench: Bench): Promise<void> {
  const receipts = bench.large ? 1_000_000 : 100_000;
  const size = receipts.toLocaleString("en");
  const year = bench.filledHome(receipts, DAYS, PACKAGE_ROOT, "changes");

  await timeIndexing(year, size);
  // A fixed period, since a cached store grows old.
  const oneDay = ["--since", "101d", "--until", "100d"];
  const timings = await interleave(ROUNDS, {
    list: () => year.cli("list"),
    report: () => year.cli("report", ...oneDay),
  });
  await year.stop();
  reportRatio(`report for a day, over list, ${size} in a year`, timings.report, timings.list, 3);
  report(`report for all ${size}`, await elapsed(() => year.cli("report", "--all")), "ms");
  for (const words of SEARCHES) {
    const { it } = await interleave(ROUNDS, { it: () => year.cli("list", ...words) });
    report(`list ${words.join(" ")}, ${size}`, it.median, "ms", TARGET, describeTiming(it));
  }

  const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim();
  if (executablePath === "") return console.log("The dashboard was skipped: there is no chromium on PATH.");
  const browser = await chromium.launch({ executablePath });
  try {
    await timePages(browser, year, size);
  } finally {
    await browser.close();
  }
}
