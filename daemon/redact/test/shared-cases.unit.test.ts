import t from "tap";
import { needsShared, shared } from "../../../test-support/shared.ts";
import { createRedactor } from "../redactor.ts";
import { nested } from "./generate.ts";

const FILE = "cases/secrets.mjs";

t.test("the sample secrets are masked and their look-alikes are not", needsShared(FILE), async (t) => {
  const { cases, benign, leaks } = await import(shared(FILE));
  const redactor = createRedactor();
  const failures = new Set<string>();
  for (let seed = 1; seed <= 50; seed++) {
    for (const depth of [0, 1, 2]) {
      for (const { kind, text, secret } of cases(seed)) {
        if (leaks(redactor.text(nested(text, depth)), secret)) failures.add(`${kind} leaks`);
      }
      for (const { kind, text } of benign(seed)) {
        if (redactor.text(nested(text, depth)) !== nested(text, depth)) failures.add(`${kind} is changed`);
      }
    }
  }
  t.same([...failures], []);
});
