export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A member that is `undefined` counts as absent, as it does for `JSON.stringify`. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
