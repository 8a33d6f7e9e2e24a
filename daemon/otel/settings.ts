import { z } from "zod";
import { filePath, isLoopback, TLS_SETTINGS } from "../config/remote.ts";

/** The limits of exporting spans. */
export const OTEL = {
  /** How many receipts are looked at for one request, which has at most as many spans. */
  batchReceipts: 512,
  timeoutMs: 10_000,
  /** Of the arguments or the error in a span. */
  textLength: 4096,
};

const endpoint = z
  .url({ protocol: /^https?$/, abort: true, error: "expected a URL such as https://collector.example.com:4318" })
  .refine((text) => new URL(text).username + new URL(text).password === "", "credentials belong in headers_file");

export const opentelemetrySchema = z
  .strictObject({
    endpoint,
    service_name: z.string().min(1).default("tool-receipts"),
    /** One `Name: value` on each line. */
    headers_file: filePath.optional(),
    details: z.boolean().default(false),
    allow_plaintext: z.boolean().default(false),
    ...TLS_SETTINGS,
  })
  .refine(({ endpoint: text, allow_plaintext: isAllowed }) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return isAllowed || url?.protocol !== "http:" || isLoopback(url);
  }, "an endpoint on another machine needs https://, or allow_plaintext = true");

export type OpenTelemetrySettings = z.infer<typeof opentelemetrySchema>;
