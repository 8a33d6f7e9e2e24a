import t from "tap";
import { CORRECTED, Project, SIMILAR } from "../../features/lessons/test/support.ts";
import { needsChromium, openPage } from "../../test-support/chromium.ts";
import { startUi } from "./support.ts";

t.test("a lesson is shown with its worth and its receipts, in Chromium", needsChromium, async (t) => {
  // With no holdout at all, nothing is measured.
  const project = await Project.trusted(t, { holdout: 1e-9 });
  const { url } = await startUi(t, project.home);
  const { page, problems } = await openPage(t);
  await page.goto(`${url}?view=lessons`);
  await page.getByText("Lessons are not in use").waitFor();

  await project.teach();
  const session = await project.session(SIMILAR);
  await session.bash(CORRECTED);
  await session.write("report.csv");
  await session.stop();
  const lesson = page.locator(".lesson", { has: page.locator("code", { hasText: CORRECTED }) });
  await lesson.getByRole("row", { name: "Pass rate 100%" }).waitFor();
  t.match(await lesson.textContent(), /active.*too little data/);
  t.equal(await lesson.getByText("Effect").count(), 0, "no interval is shown on too little data");
  await lesson.getByRole("link").last().click();
  await page.getByRole("dialog").getByRole("heading", { name: "verification" }).waitFor();
  t.strictSame(problems, []);
});
