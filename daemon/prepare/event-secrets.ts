import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Json } from "../../receipt/json.ts";
import type { SecretSighting } from "../../receipt/types.ts";
import { mask } from "../redact/mask.ts";
import type { OnSecret } from "../redact/redactor.ts";
import type { KnownSecret } from "./job.ts";
import { cutText } from "./keep.ts";
import type { Settings } from "./settings.ts";
import { variableOf } from "./variable-name.ts";

/** Removes the secrets of one event, and notes each different one with the first place that it was seen in. */
export class EventSecrets {
  readonly #settings: Settings;
  readonly #ofStart: KnownSecret[];
  readonly #seen = new Map<string, SecretSighting>();

  /** `ofStart` are those that the start of the event's call had. */
  constructor(settings: Settings, ofStart: KnownSecret[] = []) {
    this.#settings = settings;
    this.#ofStart = ofStart;
  }

  get sightings(): SecretSighting[] | undefined {
    return this.#seen.size > 0 ? [...this.#seen.values()] : undefined;
  }

  get values(): KnownSecret[] | undefined {
    return this.#seen.size > 0 ? Array.from(this.#seen, ([value, { kind }]) => ({ value, kind })) : undefined;
  }

  removeFrom(part: string, value: Json): Json {
    const known = this.#seen.size;
    const redacted = this.#settings.redactor.value(value, this.#noteIn(part));
    // Sightings lie outside a seal.
    if (this.#seen.size === known || this.#settings.config.details.recipient !== undefined) return redacted;
    const texts = [JSON.stringify(value), JSON.stringify(redacted)] as const;
    for (const [secret, sighting] of [...this.#seen].slice(known)) {
      const name = variableOf(secret, ...texts);
      if (name !== undefined && !sighting.place.endsWith(`.${name}`)) sighting.variable = name;
    }
    return redacted;
  }

  removeFromText(part: string, text: string): string {
    return this.#settings.redactor.text(text, this.#noteIn(part));
  }

  /** A result often repeats a password, without the flag or name that showed it to be one in the arguments. */
  withoutEchoes<Value extends Json>(result: Value): Value {
    const secrets = [...(this.values ?? []), ...this.#ofStart].filter(
      ({ value }) => value.length >= LIMITS.echoedSecretLength,
    );
    if (secrets.length === 0) return result;
    const masked = (text: string): string =>
      secrets.reduce((rest, { value, kind }) => rest.replaceAll(value, mask(kind)), text);
    return JSON.parse(JSON.stringify(result), (_, member) => (typeof member === "string" ? masked(member) : member));
  }

  #noteIn(part: string): OnSecret {
    return ({ kind, value, path }) => {
      if (this.#seen.size >= LIMITS.keptSecrets || this.#seen.has(value)) return;
      const place = cutText(path === "" ? part : `${part}.${path}`, 200);
      this.#seen.set(value, { fingerprint: this.#settings.fingerprint(value), kind, place });
    };
  }
}
