import type { JsonObject } from "../receipt/json.ts";
import type { Answer, EventHead } from "./model.ts";

/**
 * The form that several agents read. A pass is silence: `allow` would skip the user's own permission rules.
 * Add no member: one of these agents runs the call if the reply has any that it does not know.
 */
export function usualReply({ verdict, context, notice }: Answer, { name }: EventHead): JsonObject {
  const specific = { permissionDecision: verdict?.decision, permissionDecisionReason: verdict?.reason };
  const isSpecific = verdict !== undefined || context !== undefined;
  return {
    hookSpecificOutput: isSpecific ? { hookEventName: name, ...specific, additionalContext: context } : undefined,
    systemMessage: notice,
  };
}
