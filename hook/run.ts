import { randomUUID } from "node:crypto";
import { fstatSync } from "node:fs";
import { writeGapNote } from "../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import { type Paths, pathsOf } from "../emitter-sdk/paths.ts";
import { describe, type Failure } from "./failure.ts";
import { startDaemon, startReconcile } from "./launch.ts";
import { NameScanner } from "./names.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { CHANNEL, failed, type Outcome, type Request, send } from "./send.ts";
import type { Transport } from "./transport.ts";

/** Never 2, which would block the user's tool. */
const EXIT_FAILED = 1;

interface Event {
  request: Request;
  /** Has seen what the request no longer holds, once the event is past the limit. */
  overflow?: NameScanner;
}

/** The compiled runtime would wait for ever on a descriptor that is closed. */
function hasStdin(): boolean {
  try {
    fstatSync(0);
    return true;
  } catch {
    return false;
  }
}

/** As a stream, since stdin may be a non-blocking socket, on which a plain read fails. */
function readEvent(): Promise<Event> {
  const event: Event = { request: { id: randomUUID(), chunks: [], bytes: 0 } };
  return new Promise<Event>((resolve) => {
    if (!hasStdin()) return resolve(event);
    process.stdin.on("data", (chunk: Buffer) => {
      event.request.bytes += chunk.length;
      event.request.chunks.push(chunk);
      if (event.request.bytes > LIMITS.eventBytes) event.overflow = takeNames(event);
    });
    process.stdin.on("end", () => resolve(event));
    process.stdin.on("error", () => resolve(event));
  });
}

function takeNames(event: Event): NameScanner {
  const names = event.overflow ?? new NameScanner();
  for (const chunk of event.request.chunks) names.push(chunk);
  event.request.chunks = [];
  return names;
}

async function deliver(transport: Transport, event: Event, paths: Paths, options: Options): Promise<Outcome> {
  if (!options.valid) return failed("usage", `Run \`receipts setup claude-code\` again. ${USAGE}`);
  if (event.request.bytes > LIMITS.eventBytes) {
    const size = `Its ${event.request.bytes} bytes are past the limit of ${LIMITS.eventBytes}.`;
    return failed("too-large", `${size} Run \`receipts reconcile\` to recover the call from the transcript.`);
  }
  const outcome = await send(transport, paths.emitSocket, event.request);
  if (!options.start || outcome.failure?.reason !== "unreachable") return outcome;
  await startDaemon(paths);
  return send(transport, paths.emitSocket, event.request);
}

/** Leaves the gap note, tells the user, and returns what the host is to read. */
function reportGap(event: Event, paths: Paths, failure: Failure): string {
  const names = takeNames(event);
  let line = `receipts: this event was not recorded. ${failure.message}`;
  try {
    writeGapNote(paths.gaps, {
      id: event.request.id,
      time: new Date().toISOString(),
      channel: CHANNEL,
      session: names.session,
      event: names.event,
      tool: names.tool,
      calls: names.calls,
      cause: failure.reason,
    });
  } catch (error) {
    line += ` The gap could not be noted either: ${describe(error)}`;
  }
  line = line.split("\n").join(" ");
  console.error(line);
  return names.event === "SessionEnd" ? "" : `${JSON.stringify({ systemMessage: line })}\n`;
}

/** Exits at once, whatever timers and sockets are open, but not before a pipe has taken the whole answer. */
function finish(answer: string, code: number): void {
  if (answer === "") process.exit(code);
  process.stdout.write(answer, () => process.exit(code));
}

export async function run(transport: Transport): Promise<void> {
  const words = process.argv.slice(2);
  if (words.includes("--help") || process.stdin.isTTY) return finish(`${USAGE}\n`, 0);
  const options = parseOptions(words);
  const paths = pathsOf(options.home);
  const event = await readEvent();
  const outcome = await deliver(transport, event, paths, options);
  if (outcome.failure !== undefined) return finish(reportGap(event, paths, outcome.failure), EXIT_FAILED);
  if (options.reconcile) startReconcile(paths, takeNames(event).transcript);
  finish(outcome.answer.toString(), 0);
}
