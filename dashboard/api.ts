// All that the page can ask. It takes its types from this table.
import * as z from "zod";
import { lessonsOverview } from "../features/lessons/index.ts";
import { pathIn, wordsIn } from "../features/search/index.ts";
import { EGRESS_CLASSES } from "../receipt/types.ts";
import { countBetween } from "../store/views/figures.ts";
import { CALL_STATUSES, GAP_STATES } from "../store/views/filter.ts";
import { egressOf, gapsOf, warningsOf } from "../store/views/findings.ts";
import { secretsOf } from "../store/views/secrets.ts";
import { agentsOf } from "../store/views/session-list.ts";
import { DASHBOARD_LIMITS } from "./limits.ts";
import { countCalls, findCalls, latestCommits, listSessions } from "./lists.ts";
import { receiptAt } from "./receipt.ts";
import { readSessionPage } from "./session-reader.ts";
import { type Context, HttpError } from "./source.ts";

const whole = z.coerce.number().int();
const wholes = z
  .string()
  .transform((list) => list.split(",").map(Number))
  .pipe(z.array(z.int()).max(DASHBOARD_LIMITS.bars + 1));
const text = z.string().optional();
const flag = z
  .literal("1")
  .transform((): true => true)
  .optional();

/** What every view can be narrowed to. */
const SCOPE = { since: whole.optional(), until: whole.optional(), agent: text };

const SEARCH = {
  ...SCOPE,
  words: z.string().transform(wordsIn).optional(),
  path: z.string().transform(pathIn).optional(),
  session: text,
  tool: text,
  event: text,
  host: text,
  rule: text,
  secret: text,
  cause: text,
  calls: flag,
  warned: flag,
  enforced: flag,
  status: z.enum(CALL_STATUSES).optional(),
  egress: z.enum([...EGRESS_CLASSES, "any"]).optional(),
  decision: z.enum(["ask", "deny"]).optional(),
  gap: z.enum(GAP_STATES).optional(),
};

function route<Shape extends z.ZodRawShape, Answer>(
  shape: Shape,
  respond: (query: z.output<z.ZodObject<Shape>>, context: Context) => Promise<Answer>,
): (query: URLSearchParams, context: Context) => Promise<Answer> {
  const schema = z.object(shape);
  return (query, context) => {
    const { data, error } = schema.safeParse(Object.fromEntries(query));
    if (!error) return respond(data, context);
    const names = error.issues.map(({ path }) => `\`${String(path[0])}\``).join(" and ");
    throw new HttpError(400, `This address has a wrong ${names}. Go back, or start again from the overview.`);
  };
}

const ROUTES = {
  state: route({ check: flag }, ({ check }, { source }) => source.state(check)),
  agents: route({}, (_, { source }) => source.read(agentsOf)),
  activity: route({ edges: wholes, agent: text }, ({ edges, agent }, { source }) =>
    source.read(async (database) => ({
      calls: await countBetween(database, { agent, calls: true }, edges),
      failures: await countBetween(database, { agent, status: "failure" }, edges),
    })),
  ),
  egress: route(SCOPE, (filter, { source }) => source.read((database) => egressOf(database, filter))),
  findings: route(SCOPE, (filter, { source }) =>
    source.read(async (database) => ({
      warnings: await warningsOf(database, filter),
      gaps: await gapsOf(database, filter),
    })),
  ),
  secrets: route(SCOPE, (filter, { source }) => source.read((database) => secretsOf(database, filter))),
  sessions: route(
    { ...SCOPE, limit: whole.min(1).max(DASHBOARD_LIMITS.sessions), skip: whole.min(0).default(0) },
    ({ limit, skip, ...filter }, context) => listSessions(context, filter, limit, skip),
  ),
  session: route({ id: z.string(), page: whole.optional(), at: whole.optional() }, ({ id, ...wanted }, context) =>
    readSessionPage(context, id, wanted),
  ),
  commits: route(SCOPE, (filter, context) => latestCommits(context, filter)),
  calls: route(
    { ...SEARCH, below: wholes.pipe(z.tuple([z.int(), z.int()])).optional() },
    ({ below, ...search }, context) => findCalls(context, search, below),
  ),
  total: route(SEARCH, (search, context) => countCalls(context, search)),
  receipt: route({ sequence: whole }, ({ sequence }, context) => receiptAt(context, sequence)),
  lessons: route({}, (_, { source }) => source.read((database) => lessonsOverview(database))),
};

export type Answers = { [Name in keyof typeof ROUTES]: Awaited<ReturnType<(typeof ROUTES)[Name]>> };

export function answer(path: string, query: URLSearchParams, context: Context): Promise<unknown> {
  const [, respond] = Object.entries(ROUTES).find(([name]) => path === `api/${name}`) ?? [];
  if (!respond) throw new HttpError(404, "There is no such page.");
  return respond(query, context);
}
