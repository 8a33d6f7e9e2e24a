import { defaultHome, pathsOf } from "../../emitter-sdk/paths.ts";
import { type ProxyOptions, parseProxyOptions } from "../../mcp-proxy/options.ts";
import { runProxy } from "../../mcp-proxy/proxy.ts";
import { enforcementIn } from "./proxy-mode.ts";

export function startProxy(options: ProxyOptions): Promise<void> {
  const paths = pathsOf(defaultHome());
  return runProxy(options, paths, enforcementIn(paths));
}

/** False, having done nothing, unless `words` are a plain and right use of `receipts mcp`. */
export async function runAsProxy(words: string[]): Promise<boolean> {
  const options = parseProxyOptions(words);
  if (options) await startProxy(options);
  return options !== undefined;
}
