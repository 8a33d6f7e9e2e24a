// The `[policy]` section of config.toml.
import * as z from "zod";
import { type ActionKind, EGRESS_CLASSES } from "../../receipt/types.ts";
import { OWNER_NAMES } from "./owners.ts";
import { isLiftable, RULE_NAMES } from "./rules.ts";

const text = z.string().trim().min(1);
const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));
const choice = <const Name extends string>(names: readonly Name[]): z.ZodType<Name> =>
  z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(names));
const mode = choice(["shadow", "enforce"]);
const folder = text.regex(/^(\/|~\/)/, "expected a path that starts with / or ~/");
const host = text.toLowerCase().regex(/^[^/\s]+$/, "expected a host name, with no scheme or path");

const ACTION_KINDS: readonly ActionKind[] = ["shell", "read", "write", "fetch", "search", "mcp", "subagent", "other"];

/** All that are given must hold. Of a list, one member must. */
const conditions = {
  tool: list(text).optional(),
  action: list(choice(ACTION_KINDS)).optional(),
  command: list(text).optional(),
  host: list(host).optional(),
  path: list(text).optional(),
  egress: list(choice(EGRESS_CLASSES)).optional(),
  project: list(folder).optional(),
};

const rule = z
  .strictObject({
    name: z.string().regex(/^[A-Za-z][\w-]{0,63}$/, "expected a name of letters, digits and dashes"),
    decision: choice(["ask", "deny"]),
    reason: text.max(1000),
    tainted: z
      .boolean()
      .transform((value): true | undefined => value || undefined)
      .optional(),
    ...conditions,
  })
  .refine(
    (given) => given.tainted ?? Object.keys(conditions).some((name) => name in given),
    `expected at least one of tainted, ${Object.keys(conditions).join(", ")}`,
  );

export const policySchema = z
  .strictObject({
    mode: mode.default("shadow"),
    protected_branches: list(text).default(["main", "master"]),
    /** Further hosts that each kind of secret belongs to. */
    secret_hosts: z.partialRecord(z.enum(OWNER_NAMES), list(host)).default({}),
    rules: z.array(rule).default([]),
    exceptions: z.array(z.strictObject({ rule: list(text), ...conditions })).default([]),
    projects: z
      .record(folder, z.strictObject({ mode: mode.optional(), protected_branches: list(text).optional() }))
      .default({}),
  })
  .superRefine(({ rules, exceptions }, context) => {
    const names = [...RULE_NAMES];
    for (const [index, { name }] of rules.entries()) {
      if (names.includes(name))
        context.addIssue({ code: "custom", path: ["rules", index], message: `${name} is taken` });
      names.push(name);
    }
    const liftable = names.filter(isLiftable);
    for (const [index, exception] of exceptions.entries()) {
      if (exception.rule.every((name) => liftable.includes(name))) continue;
      const message = `expected one of ${liftable.join(", ")}`;
      context.addIssue({ code: "custom", path: ["exceptions", index, "rule"], message });
    }
  })
  .prefault({});

export type Policy = z.infer<typeof policySchema>;
export type Conditions = Omit<Policy["exceptions"][number], "rule">;
export type Project = Pick<Policy, "mode" | "protected_branches">;
