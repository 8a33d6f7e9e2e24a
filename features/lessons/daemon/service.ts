// The feature, once a home has used it.
import type { ZodType } from "zod";
import { Refusal } from "../../../common/errors.ts";
import { logFault } from "../../../common/log.ts";
import type { Origin } from "../../../daemon/chain/draft.ts";
import type { Daemon, Feature } from "../../../daemon/feature.ts";
import type { Handler, Request } from "../../../daemon/server/request.ts";
import { parsePayload } from "../../../hosts/payload.ts";
import type { Json } from "../../../receipt/json.ts";
import { LIMITS } from "../limits.ts";
import { type Kind, REQUESTS } from "../protocol.ts";
import { LessonsContext } from "./context.ts";
import { enrol } from "./enrolment.ts";
import { recall } from "./recall.ts";
import { waitingRun } from "./runs.ts";
import { forgetDerived, noteExport, removeLesson, retireHarmful } from "./upkeep.ts";
import { recordVerification } from "./verification.ts";

export type Service = Required<Pick<Feature, "answer" | "forget" | "drain" | "close">> & {
  requests: Record<Kind, Handler>;
};

function checked<Value>(schema: ZodType<Value>, { payload }: Request): Value {
  if (payload.length > LIMITS.requestBytes)
    throw new Refusal("too-large", `The request is past the limit of ${LIMITS.requestBytes} bytes.`);
  const result = schema.safeParse(parsePayload(payload));
  if (result.success) return result.data;
  throw new Refusal("bad-event", `The request's ${String(result.error.issues[0]?.path[0])} is missing or wrong.`);
}

export function startService(daemon: Daemon): Service {
  const context = new LessonsContext(daemon);
  const { queue, finder } = context;
  const handler =
    <Value>(
      schema: ZodType<Value>,
      answer: (context: LessonsContext, asked: Value, origin: Origin) => Promise<Json>,
    ): Handler =>
    async (request) => {
      const asked = checked(schema, request);
      return queue.run(() => answer(context, asked, request));
    };
  const inBackground = (doing: string, task: () => Promise<unknown>): void => {
    queue.run(task).catch((error) => logFault(doing, error));
  };
  /** So that no prompt has to wait for it. */
  const prepareIndex = (): void =>
    inBackground("Indexing lessons", () => (context.isSealed ? finder.discard() : finder.closed()));

  prepareIndex();
  daemon.config.on("change", prepareIndex);
  return {
    requests: {
      "lessons-session": handler(REQUESTS["lessons-session"], enrol),
      "lessons-waiting": handler(REQUESTS["lessons-waiting"], waitingRun),
      "lessons-verification": handler(REQUESTS["lessons-verification"], async (_, report, origin) => {
        const reply = await recordVerification(context, report, origin);
        if (!context.isSealed)
          inBackground("Weighing lessons", () => retireHarmful(context, report.project, report.ticket.session));
        return reply;
      }),
      "lessons-remove": handler(REQUESTS["lessons-remove"], removeLesson),
      "lessons-export": handler(REQUESTS["lessons-export"], noteExport),
    },
    answer: (recorded) => recall(context, recorded),
    forget: (ranges) => queue.run(() => forgetDerived(context, ranges)).then(prepareIndex),
    drain: () => queue.idle(),
    close: () => queue.run(() => finder.close()),
  };
}
