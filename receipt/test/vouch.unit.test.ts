import t from "tap";
import { didOf } from "../public-key.ts";
import { signVouch } from "../vouch.ts";
import { whoSigned } from "../what-holds.ts";
import { chainOf, newSigner, verifyText } from "./support.ts";

const [team, job, thief] = [newSigner(), newSigner(), newSigner()];
const own = (event: string, facts = {}) => ({ runtime: { channel: "daemon", event, ...facts } });
const vouch = signVouch({ key: didOf(job.publicKey), name: "41", job: true, commit: "3f2a" }, team);
const [start, end] = [own("job-start", { job: { id: "41" } }), own("job-end", { job: { id: "41", exit_code: 3 } })];
const lines = chainOf(job, [start, own("vouch", { vouch }), {}, newSigner(), own("daemon-stop"), end]);
const verify = (chain: string[], key: Uint8Array | undefined) => verifyText(chain.join("\n"), { key });

t.test("a job verifies under the team's key, which says for which job it vouched", async (t) => {
  const result = await verify(lines, team.publicKey);
  t.match(result, { valid: true, receipts: 6, job: { exit_code: 3 } });
  t.match(whoSigned(result), [/vouched for/, /as job 41 at commit 3f2a, by .* \(the pinned key\)/, /exit code 3/]);
  t.notMatch(result.notChecked.join(), /cut from the end/);
  t.match(await verify(lines, thief.publicKey), { valid: false, receipts: 0, flaw: { code: "signature" } });
});

t.test("a job's chain fails wherever it is cut, with a key or without", async (t) => {
  for (let length = 1; length < lines.length; length++) {
    for (const key of [team.publicKey, job.publicKey, undefined]) {
      t.match(await verify(lines.slice(0, length), key), { flaw: { code: "job-end", sequence: length + 1 } });
    }
  }
  const unannounced = chainOf(job, [own("vouch", { vouch }), {}]);
  t.match(await verify(unannounced, team.publicKey), { flaw: { code: "job-end" } });
  t.match(await verify(chainOf(job, [start, end, {}]), undefined), { flaw: { code: "job-end" } });
});

t.test("a vouch counts only in the chain that it names, as the team signed it, and from the daemon", async (t) => {
  const forged = vouch.replace(didOf(job.publicKey), didOf(thief.publicKey));
  for (const chain of [
    chainOf(thief, [start, own("vouch", { vouch }), end]),
    chainOf(thief, [start, own("vouch", { vouch: forged }), end]),
    chainOf(job, [start, own("vouch", { vouch: vouch.replace('"41"', '"42"') }), end]),
    chainOf(job, [start, own("vouch", { vouch, channel: "sdk" }), end]),
  ]) {
    t.match(await verify(chain, team.publicKey), { valid: false, flaw: { code: "signature", sequence: 1 } });
  }
});
