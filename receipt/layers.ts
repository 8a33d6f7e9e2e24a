// A receipt commits to what is kept beside it by a salted hash for each layer, so that each can be shown or erased alone.
import { digestOf } from "./digest.ts";
import { Flaw } from "./flaw.ts";

export const LAYERS = ["details", "content"] as const;
export type Layer = (typeof LAYERS)[number];

/** As RFC 8785 text: `null` where there is none or it was erased, and `undefined` where it is left out. */
export type LayerTexts = Partial<Record<Layer, string | null>>;

/** A search is quick only if its first character is rare. */
const HASH = '_hash":"';
const DIGEST_LENGTH = "sha256:".length + 64;

/** Read without parsing. In canonical text a quote inside a string is escaped, so this can only match the member. */
export function commitmentIn(body: string, layer: Layer): string | undefined {
  for (let at = body.indexOf(HASH); at >= 0; at = body.indexOf(HASH, at + HASH.length)) {
    if (body.endsWith(layer, at)) return body.slice(at + HASH.length, at + HASH.length + DIGEST_LENGTH);
  }
  return undefined;
}

/** Throws if a layer is there, and is not the one that the receipt commits to. */
export function checkLayers(body: string, texts: LayerTexts, sequence: number): void {
  for (const layer of LAYERS) {
    const text = texts[layer];
    if (text === undefined || text === null || digestOf(text) === commitmentIn(body, layer)) continue;
    const problem =
      layer === "details" ? "its details are not those it commits to" : "its content is not what it commits to";
    throw new Flaw("details", problem, sequence);
  }
}

/** The layers that the receipt commits to, and that are not there. One that is merely left out does not count. */
export function missingLayers(body: string, texts: LayerTexts): Layer[] {
  return LAYERS.filter((layer) => texts[layer] === null && commitmentIn(body, layer) !== undefined);
}

/** The members that follow `receipt` in an item of an export or a bundle. */
export function membersOf(texts: LayerTexts, layers: readonly Layer[]): string {
  return layers.map((layer) => `,"${layer}":${texts[layer] ?? null}`).join("");
}
