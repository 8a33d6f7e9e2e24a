import { isObject, type Json } from "../../receipt/json.ts";

export interface FoundSecret {
  kind: string;
  value: string;
  path: string;
}

export type OnSecret = (secret: FoundSecret) => void;

export interface Redactor {
  text(text: string, onSecret?: OnSecret): string;
  value(value: Json, onSecret?: OnSecret): Json;
}

const SHAPES: [kind: string, shape: RegExp][] = [
  ["github-token", /gh[pousr]_[A-Za-z0-9]{36,255}/g],
  ["aws-access-key-id", /A[KS]IA[A-Z2-7]{16}/g],
  ["anthropic-key", /sk-ant-[\w-]{32,255}/g],
  ["password", /(?<=(?:PASSWORD|password)=)[\w-]{1,255}/g],
];

export function createRedactor(_userPatterns: readonly string[] = []): Redactor {
  const inText = (text: string, path: string, onSecret?: OnSecret): string =>
    SHAPES.reduce(
      (rest, [kind, shape]) =>
        rest.replace(shape, (value) => {
          onSecret?.({ kind, value, path });
          return `[REDACTED:${kind}]`;
        }),
      text,
    );
  const inValue = (value: Json, path: string, onSecret?: OnSecret): Json => {
    if (typeof value === "string") return inText(value, path, onSecret);
    const member = (key: string | number, item: Json): Json =>
      inValue(item, path === "" ? `${key}` : `${path}.${key}`, onSecret);
    if (Array.isArray(value)) return value.map((item, index) => member(index, item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, item === undefined ? item : member(key, item)]),
    );
  };
  return {
    text: (text, onSecret) => inText(text, "", onSecret),
    value: (value, onSecret) => inValue(value, "", onSecret),
  };
}
