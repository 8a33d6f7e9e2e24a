// Most of what is known of a program is a row: with these arguments, it has that effect.
import type { Effect, Found } from "../effects.ts";
import type { Noun } from "../nouns.ts";
import { words } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";

/**
 * The pattern is tried on the arguments, with a space before and after each. The user asked for it if they used the
 * noun, or named the operands that follow the match.
 */
export type Row = [programs: string, pattern: RegExp, noun?: Noun];

export type Entry = [program: string, describe: Describe];

export const ALWAYS = /^/;
export const PLATFORMS = `vercel netlify fly flyctl heroku wrangler firebase railway render doctl linode-cli hcloud scw vultr-cli oci
  ibmcloud openstack supabase neonctl neon pscale turso atlas eksctl amplify sam copilot eb argocd flux velero databricks`;
export const PRODUCTION = /(?<![a-z])(?:prod|production|prd|live)(?![a-z])/i;

const ONLY_LOOKS = / (?:--help|--dry-?run(?!=(?:false|none))\S*|--what-if|--version) |^ (?:help|-h) /;
const WORDS_AT_EACH_END = 32;
const WORD_LENGTH = 200;

/** Bounded, so that no pattern can be slow. The words of a quoted text stay one word. */
export function argumentText(args: string[]): string {
  const kept =
    args.length > 2 * WORDS_AT_EACH_END ? args.toSpliced(WORDS_AT_EACH_END, args.length - 2 * WORDS_AT_EACH_END) : args;
  return ` ${kept.map((word) => word.slice(0, WORD_LENGTH).replace(/\s/g, "_")).join(" ")} `;
}

/** The first run of operands in `rest`. */
function targetsIn(rest: string): string[] {
  const targets = /(?:^| )((?:[^-\s]\S* )+)/.exec(rest)?.[1]?.trim();
  return targets ? [targets] : [];
}

/** What the user could have named, if `text` matches the row. A noun is too loose for production. */
export function matchRow([, pattern, noun]: Row, text: string): string[] | undefined {
  const match = pattern.exec(text);
  if (!match || ONLY_LOOKS.test(text)) return undefined;
  const targets = match[0] === "" ? [] : targetsIn(text.slice(match.index + match[0].length));
  return noun && (noun === "@production" || !PRODUCTION.test(text)) ? [...targets, noun] : targets;
}

export function entriesOf(rows: Row[], behaviourFor: (names: string[]) => Behaviour): Entry[] {
  return rows.flatMap((row) => {
    const describe: Describe = (_invocation, _workspace, text) => {
      const names = matchRow(row, text());
      return names && behaviourFor(names);
    };
    return words(row[0]).map((program): Entry => [program, describe]);
  });
}

export const having = (effect: Effect, names?: string[], more?: Partial<Found>): Behaviour => ({
  effects: [{ effect, names, ...more }],
});

/** Only these may be named by their operands: elsewhere those are too often a word that any prompt has. */
const NAMED_BY_OPERANDS: readonly Effect[] = ["destruction", "outward", "exposure"];

export function withEffect(effect: Effect, rows: Row[]): Entry[] {
  const counts = (name: string): boolean => NAMED_BY_OPERANDS.includes(effect) || /[@./_-]/.test(name);
  return entriesOf(rows, (names) => having(effect, names.filter(counts)));
}
