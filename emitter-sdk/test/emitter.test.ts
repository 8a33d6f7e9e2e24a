import t from "tap";
import { digestOf, signedText } from "../../receipt/digest.ts";
import { Home, run } from "../../test-support/home.ts";
import { ROOT } from "../../test-support/shared.ts";
import { EmitError } from "../index.ts";

const call = { tool: "Bash", sessionId: "s", input: { command: "ls" } };
const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => "resolved",
    (error) => (error instanceof EmitError ? `${error.code}: ${error.message}` : error),
  );

t.test("many calls in flight are signed in the order that they were made", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const acknowledgements = Array.from({ length: 3000 }, (_, index) =>
    emitter.emit({ ...call, callId: `c${index}`, output: index === 7 ? "x".repeat(2_000_000) : "" }),
  );
  await emitter.close();
  const entries = await home.entries();
  const wrong = (await Promise.all(acknowledgements)).filter(({ sequence, hash }, index) => {
    const { receipt, subject, runtime } = entries[sequence - 1]!;
    return (
      subject.correlation_id !== `c${index}` ||
      runtime.session_count !== index + 1 ||
      digestOf(signedText(receipt)) !== hash
    );
  });
  t.same(wrong, []);
  t.match(entries.at(-1)!.subject.action.peer_credential, { pid: process.pid, uid: process.getuid!() });
  t.match(await failureOf(emitter.emit(call)), /^invalid: .*closed/);
});

t.test("pending and failed calls", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  await emitter.emit({ ...call, callId: "a", status: "pending" });
  await emitter.emit({ ...call, callId: "b", status: "pending" });
  await emitter.emit({ ...call, callId: "a", error: new Error("no such file") });
  t.match(await home.list("--channel", "sdk"), [
    { correlation_id: "a", status: "failure", error: "no such file", sequences: [2, 4] },
    { correlation_id: "b", status: "pending" },
  ]);
});

t.test("a caller's mistake names its cause, and the next call works", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const loop: any = {};
  loop.self = loop;
  const mistakes: [any, RegExp][] = [
    [{ ...call, sessionId: "" }, /sessionId/],
    [{ sessionId: "s" }, /tool/],
    [{ ...call, callId: 7 }, /callId/],
    [{ ...call, status: "done" }, /status/],
    [{ ...call, input: loop }, /circular/],
    [{ ...call, input: 1n }, /BigInt/],
    [{ ...call, output: "x".repeat(65 * 1024 * 1024) }, /limit/],
    [{ ...call, input: JSON.parse("[".repeat(600) + "]".repeat(600)) }, /nested/],
    [undefined, /JSON/],
  ];
  for (const [mistake, cause] of mistakes)
    t.match(await failureOf(emitter.emit(mistake)), new RegExp(`^invalid: .*${cause.source}`));
  t.equal((await emitter.emit(call)).sequence, 2);
});

t.test("a daemon that is absent, hung or restarted", async (t) => {
  const home = new Home(t);
  t.match(await failureOf(home.connect()), /^unreachable: .*daemon start/);
  await home.start();
  const [waiting, hasty] = [await home.connect(), await home.connect({ timeoutMs: 100 })];
  home.daemon!.kill("SIGSTOP");
  t.match(await failureOf(hasty.emit(call)), /^timeout/);

  const output = "x".repeat(60 * 1024 * 1024);
  const flood = Array.from({ length: 5 }, () => failureOf(waiting.emit({ ...call, output })));
  t.match(await flood[4], /^overloaded/, "memory is bounded");
  await home.stop("SIGKILL");
  t.match(await flood[0], /^unreachable/);
  t.match(await failureOf(waiting.emit(call)), /^unreachable/);
  await home.start();
  t.ok((await waiting.emit(call)).sequence > 1);
});

t.test("a program imports it by the package's name, loads no SQLite, and ends without closing", async (t) => {
  const home = await Home.started(t);
  const program = `import { connect } from "tool-receipts/emitter";
    const { sequence } = await (await connect()).emit({ tool: "t", sessionId: "s" });
    console.log(sequence, process.report.getReport().sharedObjects.some((path) => path.includes("sqlite")));`;
  const { stdout } = await run([process.execPath, "--input-type=module", "-e", program], { env: home.env, cwd: ROOT });
  t.equal(stdout, "2 false\n");
});
