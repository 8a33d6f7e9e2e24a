import { existsSync, readFileSync } from "node:fs";
import { writeGapNote } from "../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import type { HookExit } from "../hosts/agent-hook.ts";
import { HookEvent } from "./event.ts";
import { describe, type Failure } from "./failure.ts";
import { startDaemon, startReconcile } from "./launch.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { awaitRecorder } from "./recorder.ts";
import { type Delivery, failed, send } from "./send.ts";
import type { Transport } from "./transport.ts";

async function deliver(transport: Transport, event: HookEvent, paths: Paths, options: Options): Promise<Delivery> {
  if (!options.valid) return failed("usage", `Run \`receipts setup\` again. ${USAGE}`);
  if (event.bytes > LIMITS.eventBytes) {
    const size = `Its ${event.bytes} bytes are past the limit of ${LIMITS.eventBytes}.`;
    return failed("too-large", `${size} Run \`receipts reconcile\` to recover the call from the transcript.`);
  }
  const kind = options.event === "" ? options.agent.id : `${options.agent.id}/${options.event}`;
  const request = { kind, id: event.id, chunks: event.chunks, bytes: event.bytes };
  const first = await send(transport, paths.emitSocket, request);
  if (first.failure?.reason !== "unreachable") return first;
  if (!options.start && !options.restart) return first;
  // Only a new session overrules the person who stopped it.
  const overrules = options.start && !event.isMidSession();
  if (!overrules && existsSync(paths.stopped)) return first;

  const cause = await startDaemon(paths, overrules ? [] : ["--unless-stopped"]);
  const second = await send(transport, paths.emitSocket, request);
  if (second.failure?.reason !== "unreachable" || cause === "") return second;
  return failed("unreachable", `No daemon answers at ${paths.emitSocket}. ${cause}`);
}

/** The hook outlasts the package, and then the commands that its messages name are gone. */
function uninstallAdvice(paths: Paths): string {
  try {
    return readFileSync(paths.uninstallAdvice, "utf8").trim();
  } catch {
    return "";
  }
}

/** Leaves the gap note, and tells the user. */
function reportGap(event: HookEvent, paths: Paths, options: Options, failure: Failure): HookExit {
  const names = event.names();
  const name = names.event === "" ? options.event : names.event;
  const cut = (text: string): string => text.slice(0, LIMITS.nameLength);
  const what = options.enforce ? "this call is blocked, since it could not be judged" : "this event was not recorded";
  let line = `receipts: ${what}. ${failure.message}`;
  const advice = failure.reason === "unreachable" ? uninstallAdvice(paths) : "";
  if (!line.includes(advice)) line += ` ${advice}`;
  try {
    writeGapNote(paths.gaps, {
      id: event.id,
      time: new Date(event.beganAt).toISOString(),
      channel: options.agent.id,
      session: cut(names.session),
      event: cut(name),
      tool: cut(names.tool),
      calls: names.calls.filter((call) => call !== "").map((call) => cut(call)),
      cause: failure.reason,
    });
  } catch (error) {
    line += ` The gap could not be noted either: ${describe(error)}`;
  }
  line = line.split("\n").join(" ");
  console.error(line);
  return options.agent.exitFor({ event: name, line, blocks: options.enforce });
}

/** Exits at once, whatever timers and sockets are open, but not before a pipe has taken the whole answer. */
function finish(exit: HookExit): void {
  if (exit.stdout === "") process.exit(exit.code);
  process.stdout.write(exit.stdout, () => process.exit(exit.code));
}

export async function run(transport: Transport): Promise<void> {
  const words = process.argv.slice(2);
  if (words.includes("--help") || process.stdin.isTTY) return finish({ stdout: `${USAGE}\n`, code: 0 });
  const options = parseOptions(words);
  const paths = pathsOf(options.home);
  const event = new HookEvent(options.agent);
  await event.read();
  // That agent's own hooks record it, if it is set up.
  if (event.isAnotherAgents()) return finish({ stdout: "", code: 0 });
  if (options.agent.lineToAdd !== undefined) await event.addTranscriptLine(options.event);

  const delivery = await deliver(transport, event, paths, options);
  if (delivery.failure !== undefined) return finish(reportGap(event, paths, options, delivery.failure));
  if (options.reconcile || existsSync(paths.recorderWanted)) {
    const { session, transcript } = event.names();
    startReconcile(paths, options.agent.id, transcript);
    await awaitRecorder(transport, paths, session);
  }
  finish({ stdout: delivery.answer.toString(), code: 0 });
}
