import * as z from "zod";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { policySchema } from "../policy/settings.ts";
import { createRedactor } from "../redact/redactor.ts";
import { connectionSchema, filePath, fleetSchema, opentelemetrySchema, witnessSchema } from "./destinations.ts";

const pattern = z.string().superRefine((source, context) => {
  try {
    createRedactor([source]);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

/** `config.toml`, with its defaults. An unknown key is an error, so that a typing mistake can't switch a setting off. */
export const configSchema = z.strictObject({
  redaction: z.strictObject({ patterns: z.array(pattern).default([]) }).prefault({}),
  details: z
    .strictObject({
      /** Tools whose whole input and result are kept. A name may end in `*`. */
      keep_content: z.array(z.string()).default([]),
      retention_days: z.number().positive().optional(),
      recipient: z
        .string()
        .regex(/^u[\w-]{43}$/, "expected a public key as `receipts key recipient` prints it")
        .optional(),
    })
    .prefault({}),
  content: z
    .strictObject({ keep: z.boolean().default(false), retention_days: z.number().positive().default(30) })
    .prefault({}),
  policy: policySchema,
  checkpoints: z
    .strictObject({
      folder: filePath.optional(),
      interval_seconds: z.number().positive().max(86_400).default(2),
    })
    .prefault({}),
  /** With no port, nothing listens. */
  http: z.strictObject({ port: z.int().min(1).max(65_535).optional() }).prefault({}),
  witnesses: z.array(witnessSchema).default([]),
  fleet: fleetSchema.optional(),
  fleet_reader: connectionSchema.optional(),
  opentelemetry: opentelemetrySchema.optional(),
});

/** Plain data, so that it can be sent to a worker. */
export type Config = z.infer<typeof configSchema>;
