import t from "tap";
import { createAnchorSearch } from "../anchors.ts";
import { createRedactor } from "../redactor.ts";
import { Scan } from "../scan.ts";
import { TOKEN_SHAPES } from "../token-shapes.ts";
import { generator, LOWER } from "./generate.ts";

const PRINTABLE = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
const PIECE = /(\[[^\]]+\]|\\[dw.$/]|[^\\])(?:\{(\d+)(?:,(\d+))?\}|[*?])?/g;

/** The longest text that the first alternative of a pattern matches, less its optional groups. */
function sampleOf({ source }: RegExp, r: ReturnType<typeof generator>): string {
  let plain = source.replace(/\(\?<?![^()]*\)|\\b/g, "");
  for (let depth = 0; depth < 2; depth++) {
    plain = plain.replace(/\(\?:([^()]*)\)(?:\{(\d+)[\d,]*\}|(\?))?/g, (_, inner, times = 1, optional) =>
      inner.split("|")[0].repeat(optional ? 0 : times),
    );
  }
  return plain.split("|")[0]!.replace(PIECE, (_, characters, least = 1, most = least) => {
    const alphabet = PRINTABLE.filter((character) => new RegExp(characters).test(character)).join("");
    return r.from(alphabet, Math.min(most, 2 * least + 20));
  });
}

t.test("every row of the token shapes masks a token that is made from it", async (t) => {
  const redactor = createRedactor();
  const missed = TOKEN_SHAPES.flatMap(({ anchors, rest, lead, keepAnchor }) =>
    anchors.filter((anchor) => {
      const r = generator(1);
      const token = (lead ? sampleOf(lead, r) : "") + anchor + sampleOf(rest, r);
      return (
        redactor.text(`see ${token} now`).replace(/\[REDACTED:.*?\]/, "§") !== `see ${keepAnchor ? anchor : ""}§ now`
      );
    }),
  );
  t.same(missed, []);
});

t.test("any number of anchors is found, in any letter case and at any offset", async (t) => {
  const r = generator(1);
  const anchors = [...new Set(Array.from({ length: 5000 }, (_, index) => r.from(LOWER, 3 + (index % 5))))];
  const found: string[] = [];
  const search = createAnchorSearch(
    anchors.map((anchor) => ({
      anchors: [anchor],
      read(_, at) {
        found.push(`${anchor}@${at}`);
        return at;
      },
    })),
  );
  const text = anchors.join(" ");
  search(new Scan(text.toUpperCase()));
  const expected = anchors.flatMap((anchor) =>
    Array.from(text.matchAll(new RegExp(`(?=${anchor})`, "g")), ({ index }) => `${anchor}@${index}`),
  );
  t.equal(found.sort().join(), expected.sort().join());
  t.throws(() => createAnchorSearch([{ anchors: ["ab"], read: () => 0 }]), /"ab" is too short/);
});
