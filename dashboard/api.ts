// All that the page can ask. It takes its types from this table.
import { z } from "zod";
import { lessonsOverview } from "../features/lessons/overview.ts";
import { EGRESS_CLASSES, STATUSES } from "../receipt/types.ts";
import { countCalls, gapsOf } from "../store/views/counts.ts";
import { egressOf, warningsOf } from "../store/views/judged.ts";
import { secretsOf } from "../store/views/secrets.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { findCalls, listSessions, timelineOf } from "./lists.ts";
import { type Context, HttpError, reading } from "./reading.ts";
import { receiptAt } from "./receipt.ts";
import { stateOf } from "./state.ts";

const whole = z.coerce.number().int();
const text = z.string().max(DASHBOARD_LIMITS.searchLength).optional();
const flag = z.literal("1").transform((): true => true);
const PERIOD = { since: whole.optional(), until: whole.optional() };

/** The words of a search. Those in double quotes stay together. */
const words = text
  .transform((typed = "") => [...typed.matchAll(/"([^"]+)"|\S+/g)].map(([word, quoted]) => quoted ?? word))
  .refine((all) => all.length <= DASHBOARD_LIMITS.searchWords, {
    error: `Search for at most ${DASHBOARD_LIMITS.searchWords} words, or put them in double quotes`,
  });

const SEARCH = {
  ...PERIOD,
  q: words,
  session: text,
  tool: text,
  event: text,
  host: text,
  rule: text,
  status: z.enum(STATUSES).optional(),
  egress: z.enum([...EGRESS_CLASSES, "any"]).optional(),
  warned: flag.optional(),
  secrets: flag.optional(),
  before: whole.optional(),
};

const edges = z
  .string()
  .transform((list) => list.split(",").map(Number))
  .pipe(z.array(z.int()).max(DASHBOARD_LIMITS.bars + 1));

function route<Shape extends z.ZodRawShape, Answer>(
  shape: Shape,
  respond: (query: z.output<z.ZodObject<Shape>>, context: Context) => Promise<Answer>,
): (query: URLSearchParams, context: Context) => Promise<Answer> {
  const schema = z.object(shape);
  return (query, context) => {
    const { data, error } = schema.safeParse(Object.fromEntries(query));
    if (error)
      throw new HttpError(400, error.issues.map(({ path, message }) => `${message} (${path.join()}).`).join(" "));
    return respond(data, context);
  };
}

const ROUTES = {
  state: route({ check: flag.optional() }, ({ check }, context) => {
    if (check) context.chain.checkAgain();
    return stateOf(context);
  }),
  activity: route({ edges }, ({ edges: times }, { paths }) =>
    reading(paths, async (database) => {
      const bars = [];
      for (const [at, until] of times.slice(1).entries())
        bars.push(await countCalls(database, { since: times[at], until }));
      return bars;
    }),
  ),
  egress: route(PERIOD, (scope, { paths }) => reading(paths, (database) => egressOf(database, scope))),
  findings: route(PERIOD, (scope, { paths }) =>
    reading(paths, async (database) => ({
      warnings: await warningsOf(database, scope),
      secrets: await secretsOf(database, scope),
      gaps: await gapsOf(database, scope),
    })),
  ),
  sessions: route(
    { ...PERIOD, limit: whole.min(1).max(DASHBOARD_LIMITS.sessions), skip: whole.min(0).default(0) },
    ({ limit, skip, ...scope }, context) => listSessions(context, scope, limit, skip),
  ),
  timeline: route({ session: z.string(), after: whole.optional(), before: whole.optional() }, (page, context) =>
    timelineOf(context, page),
  ),
  calls: route(SEARCH, ({ q, ...filters }, context) => findCalls(context, { ...filters, words: q })),
  receipt: route({ sequence: whole }, ({ sequence }, context) => receiptAt(context, sequence)),
  lessons: route({}, (_, { paths }) => reading(paths, (database) => lessonsOverview(database))),
};

export type Answers = { [Name in keyof typeof ROUTES]: Awaited<ReturnType<(typeof ROUTES)[Name]>> };

export function answer(path: string, query: URLSearchParams, context: Context): Promise<unknown> {
  const [, respond] = Object.entries(ROUTES).find(([name]) => path === `api/${name}`) ?? [];
  if (!respond) throw new HttpError(404, "There is no such page.");
  return respond(query, context);
}
