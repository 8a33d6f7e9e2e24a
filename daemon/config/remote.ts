// Settings that every destination on the network has.
import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { codeOf } from "../../emitter-sdk/errors.ts";

export const filePath = z.string().refine(isAbsolute, "expected an absolute path");

export const TLS_SETTINGS = {
  /** The authority that signed the server's certificate. Default: those that Node trusts. */
  ca_file: filePath.optional(),
  /** For a server that asks for a client's certificate. */
  cert_file: filePath.optional(),
  key_file: filePath.optional(),
};

type TlsSettings = z.infer<z.ZodObject<typeof TLS_SETTINGS>>;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
}

/** Read at each use, so that a renewed certificate or password counts without a restart. */
export function readSettingFile(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n").trim();
  } catch (cause) {
    throw new Error(`${path} can't be read (${codeOf(cause)}).`, { cause });
  }
}

export function tlsOf(settings: TlsSettings): { ca?: string; cert?: string; key?: string } {
  const read = (path: string | undefined): string | undefined => path && readSettingFile(path);
  return { ca: read(settings.ca_file), cert: read(settings.cert_file), key: read(settings.key_file) };
}
