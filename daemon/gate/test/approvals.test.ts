import t from "tap";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { Database } from "../../../store/database.ts";
import { Home } from "../../../test-support/home.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Approvals } from "../approvals.ts";
import { agentIn, ENFORCE } from "./support.ts";

t.test("an approval runs out", async (t) => {
  const home = await Home.started(t);
  home.configure(ENFORCE);
  const { sequence, details } = await agentIn(home).bash("npm publish");
  await callOnce(home.paths.commandSocket, "approve", { sequence });
  const store = await Database.open(home.paths.store, "read");
  t.teardown(() => store.close());
  const [prompt, late] = [new Approvals({ store } as any), new Approvals({ store } as any)];
  await Promise.all([prompt.load(), late.load()]);

  t.ok(prompt.use(details.marks.taint.call));
  const later = Date.now() + LIMITS.approvalMs;
  t.capture(Date, "now", () => later);
  t.equal(late.use(details.marks.taint.call), undefined);
});
