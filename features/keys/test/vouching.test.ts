import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { keyFromPem } from "../../../receipt/public-key.ts";
import { verifyText } from "../../../receipt/test/support.ts";
import { recordSessions } from "../../../test-support/evidence.ts";

const { home, bundle, pem } = await recordSessions(t, "mine", 0);
const save = (name: string, text: string) => (writeFileSync(join(home.folder, name), text), text);
const team = keyFromPem(save("team.pem", (await home.cli("key", "create", "team.key")).stdout));
const other = keyFromPem(save("other.pem", (await home.cli("key", "create", "other.key")).stdout));
save("ada.pem", pem);

t.test("the team's key is its owner's alone, and is never replaced", async (t) => {
  const path = join(home.folder, "team.key");
  const before = readFileSync(path, "utf8");
  t.equal(statSync(path).mode & 0o777, 0o600);
  t.match(await home.cli("key", "create", "team.key"), { code: 2, stdout: /^$/, stderr: /EEXIST/ });
  t.equal(readFileSync(path, "utf8"), before);
  t.match(await home.cli("key", "vouch", "--key", "team.pem"), { code: 2, stderr: /it is a public key/ });
});

t.test("a machine that the team vouches for late verifies under the team's key, and under no other", async (t) => {
  t.match(await verifyText(await bundle("mine"), { key: team }), { valid: false });
  const vouch = (await home.cli("key", "vouch", "ada.pem", "--key", "team.key")).stdout;
  save("edited.vouch", vouch.replace('"ada"', '"eve"'));
  t.match(await home.cli("key", "attach", "edited.vouch"), { code: 2, stderr: /edited/ });
  save("wrong.vouch", (await home.cli("key", "vouch", "other.pem", "--key", "team.key")).stdout);
  t.match(await home.cli("key", "attach", "wrong.vouch"), { code: 1, stderr: /for another chain/ });
  save("ada.vouch", `\ufeff${vouch.replaceAll("\n", "\r\n")}`);
  t.match(await home.cli("key", "attach", "ada.vouch"), { code: 0, stdout: /as machine ada/ });

  const vouched = { valid: true, signer: { confirmed: true, vouch: { name: "ada", job: false, pinned: true } } };
  for (const text of [await bundle("mine"), (await home.cli("export")).stdout]) {
    t.match(await verifyText(text, { key: team }), vouched);
    t.match(await verifyText(text, { key: other }), { valid: false, signer: { confirmed: false } });
    t.match(await verifyText(text, { key: keyFromPem(pem) }), { valid: true, signer: { vouch: { pinned: false } } });
    t.match(await verifyText(text), { valid: true, signer: { confirmed: false } });
  }
  t.match((await home.cli("verify", "--key", "team.pem")).stdout, /as machine ada, by did:key:\w+ \(the pinned key\)/);
  t.match(await home.verify("--key", "other.pem"), { code: 1, flaw: { code: "signature", sequence: 1 } });
});

t.test("a second team's vouch leaves the first in force, and a bundle's vouches can't be edited", async (t) => {
  t.match(await home.cli("key", "vouch", "--key", "other.key", "--name", "laptop"), { code: 0 });
  const text = await bundle("mine");
  t.match(await verifyText(text, { key: team }), { valid: true, signer: { vouch: { name: "ada" } } });
  t.match(await verifyText(text, { key: other }), { valid: true, signer: { vouch: { name: "laptop" } } });
  t.match(await verifyText(text.replace("laptop", "server"), { key: team }), { valid: false });
  const padded = JSON.parse(text);
  padded.vouches.push(padded.receipts[0]);
  t.match(await verifyText(JSON.stringify(padded), { key: team }), { flaw: { message: /among the vouches/ } });
});
