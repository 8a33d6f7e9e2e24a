// Each agent joins a server's and a tool's name in its own way, and replaces the characters that it does not allow.

/** From this length on an agent may have shortened a name. Each leaves the start as it is. */
const LONG_NAME = 60;
const UNSHORTENED = 28;

function withoutPunctuation(name: string): string {
  return name.replace(/^(?:mcp[\W_]+)+|[\W_]+/gi, "").toLowerCase();
}

/** Whether `spelled`, an agent's name for a tool, can stand for the one that the proxy calls `qualified`. */
export function isSameTool(spelled: string, qualified: string): boolean {
  const other = withoutPunctuation(qualified);
  if (withoutPunctuation(spelled) === other) return true;
  const isLong = spelled.length >= LONG_NAME && qualified.length >= LONG_NAME;
  return isLong && other.startsWith(withoutPunctuation(spelled.slice(0, UNSHORTENED)));
}
