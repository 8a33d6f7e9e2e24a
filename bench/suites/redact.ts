import { randomUUID } from "node:crypto";
import { createRedactor } from "../../daemon/redact/redactor.ts";
import type { Json } from "../../receipt/json.ts";
import { CONTENTS, hookEvents } from "../inputs.ts";
import { interleave, report } from "../measure.ts";

const MEGABYTES = 4;
const EVENTS = 2000;

export default async function redactSuite(): Promise<void> {
  const redactor = createRedactor();
  const session = randomUUID();
  const events = Array.from(
    { length: EVENTS },
    (): Json => JSON.parse(hookEvents(session, "/home/dev/project", 1024).ending.toString()),
  );
  const { all } = await interleave(30, { all: () => events.map((event) => redactor.value(event)) });
  report("One event of 1 KB", (all.median * 1000) / EVENTS, "µs", { atMost: 8 });

  const diff = (length: number): string => `@@ -0,0 +1 @@\n${CONTENTS["source code"](length).replace(/^/gm, "+")}`;
  for (const [name, content] of Object.entries({ ...CONTENTS, "a diff": diff })) {
    // Parsed, so that strings are flat as they are in the daemon.
    const value: Json = JSON.parse(JSON.stringify(content(MEGABYTES * 1e6)));
    const { once } = await interleave(10, { once: () => redactor.value(value) });
    report(`${MEGABYTES} MB of ${name}`, (MEGABYTES * 1000) / once.median, "MB/s", {});
  }
}
