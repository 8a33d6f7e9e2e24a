import { chmodSync, chownSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import t from "tap";
import { Home } from "../../../test-support/home.ts";
import { exportTo } from "../project/export.ts";
import { withSection } from "../project/section.ts";
import { itemOf } from "../wording.ts";

const [BEGIN, END] = ["<!-- receipts:lessons:begin -->", "<!-- receipts:lessons:end -->"];
const lesson = (command = "make tset"): any => ({
  id: 9,
  cites: [3, 4, 5, 8],
  teaching: { words: [], files: [], failure: { command, correction: "make test", steps: [], signature: "" } },
});
const sectioned = (text: string, lines = ["é"]) => withSection(Buffer.from(text), lines, "CLAUDE.md").toString();

t.test("nothing outside the section changes", async (t) => {
  t.equal(sectioned(""), `${BEGIN}\né\n${END}\n`);
  t.equal(sectioned("\ufeff# A\r\ntext"), `\ufeff# A\r\ntext\r\n\r\n${BEGIN}\r\né\r\n${END}\r\n`);
  t.equal(sectioned(`\ufeff${BEGIN} \r\nold\r\n  ${END}\nafter`), `\ufeff${BEGIN}\r\né\r\n${END}\nafter`);
  t.equal(sectioned(`See \`${BEGIN}\`.\n`, []), `See \`${BEGIN}\`.\n`);
  const bytes = fc.uint8Array({ min: 1 }).map((array) => Buffer.from(array));
  fc.assert(
    fc.property(bytes, bytes, (before, after) => {
      const around = (middle: string) =>
        Buffer.concat([Buffer.from("\n"), before, Buffer.from(`\n${BEGIN}\n${middle}\n${END}\n`), after]);
      return withSection(around("old"), ["new"], "CLAUDE.md").equals(around("new"));
    }),
    { seed: 6 },
  );
});

t.test("broken fences are an error", async (t) => {
  for (const fences of [[BEGIN], [END], [END, BEGIN], [BEGIN, BEGIN, END], [BEGIN, END, BEGIN, END]]) {
    t.throws(() => sectioned(`# A\n${fences.join("\n")}\n`), /CLAUDE.md has broken fences: \w+ on line 2/);
  }
  t.throws(() => withSection(Buffer.from("\ufeff# A", "utf16le"), ["a"], "CLAUDE.md"), /not UTF-8/);
});

t.test("a lesson's text can close neither the fence, the block nor its code span", async (t) => {
  t.match(itemOf(lesson("make > log")), "`make > log`", "an ordinary command stays as it is");
  const piece = fc.constantFrom(
    END,
    "\n",
    "\r",
    "\u2028",
    "`",
    "``",
    "</past-lessons>",
    "<!--",
    "-->",
    " @secrets.md ",
    "a",
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const item = itemOf(lesson(pieces.join("")));
      const outsideSpans = item.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "_");
      return (
        !/[\n\r\u2028]|<!--|-->|<\/past/.test(item) &&
        outsideSpans === "- _ failed. _ worked. (lesson 9; receipts 3-5, 8)"
      );
    }),
    { seed: 6, numRuns: 500 },
  );
});

t.test("links, mode and owner are kept, and the same lessons change nothing", async (t) => {
  const { folder } = new Home(t);
  const [target, link, twin] = ["AGENTS.md", "CLAUDE.md", "twin.md"].map((name) => join(folder, name));
  writeFileSync(target, "# Mine\n");
  chmodSync(target, 0o664);
  if (process.getuid() === 0) chownSync(target, 1234, 2345);
  const { mode, uid, gid } = statSync(target);
  symlinkSync("AGENTS.md", link);

  t.equal(await exportTo(link, [lesson()], async () => {}), true);
  t.equal(await exportTo(target, [lesson()], async () => {}), false);
  t.ok(lstatSync(link).isSymbolicLink());
  t.match(statSync(target), { mode, uid, gid });

  linkSync(target, twin);
  await exportTo(link, [], async () => {});
  t.equal(readFileSync(twin, "utf8"), `# Mine\n\n${BEGIN}\n${END}\n`);
});

t.test("two exports take turns", async (t) => {
  const path = join(new Home(t).folder, "CLAUDE.md");
  const order: string[] = [];
  const slowly = async () => {
    order.push("in");
    await sleep(100);
    order.push("out");
  };
  await Promise.all([exportTo(path, [lesson()], slowly), exportTo(path, [lesson("make tets")], slowly)]);
  t.same(order, ["in", "out", "in", "out"]);
});
