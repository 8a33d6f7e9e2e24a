import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import t from "tap";
import { JsonFile } from "../settings/json-file.ts";

const fileWith = (t, content) => join(t.testdir({ "settings.json": content }), "settings.json");

async function edit(path, change, options = {}) {
  const file = new JsonFile(path, options);
  change(file);
  return await file.save();
}

t.test("adding and removing gives the same bytes back, in any layout", async (t) => {
  const path = fileWith(t, "");
  const layout = fc.tuple(
    fc.constantFrom("", "\t", "    "),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
  );
  const property = fc.asyncProperty(
    fc.dictionary(fc.string(), fc.jsonValue()),
    layout,
    async (value, [indent, lineEnd, bom]) => {
      const text = `${bom}${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", lineEnd);
      writeFileSync(path, text);
      await edit(path, (file) => file.append(["our hooks", "Stop"], { args: ["$&"] }));
      const added = readFileSync(path, "utf8");
      await edit(path, (file) => file.remove(["our hooks"]));
      return (
        isDeepStrictEqual(JSON.parse(added.slice(bom.length))["our hooks"], { Stop: [{ args: ["$&"] }] }) &&
        !added.replaceAll(lineEnd, "").includes("\n") &&
        readFileSync(path, "utf8") === text
      );
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 60 }));
});

t.test("a link and a mode are kept, and a link to nothing is followed", async (t) => {
  const path = fileWith(t, '{"a": [1, 2, 3]}');
  chmodSync(path, 0o640);
  symlinkSync("settings.json", `${path}.link`);
  await edit(`${path}.link`, (file) => file.remove(["a", 0]));
  t.equal(readFileSync(path, "utf8"), '{"a": [2, 3]}');
  t.equal(statSync(path).mode & 0o777, 0o640);
  t.ok(lstatSync(`${path}.link`).isSymbolicLink());

  symlinkSync(`${path}.new`, `${path}.dangling`);
  await edit(`${path}.dangling`, (file) => file.set(["a", "b"], 1));
  t.equal(readFileSync(`${path}.new`, "utf8"), '{\n  "a": {\n    "b": 1\n  }\n}\n');
});

t.test("what changes nothing writes nothing", async (t) => {
  const path = fileWith(t, '{"a":{"b":[1],"c":2}}');
  t.notOk(await edit(path, (file) => file.set(["a"], { c: 2, b: [1] })));
  t.notOk(await edit(`${path}.missing`, (file) => file.remove(["a"])));
  t.notOk(existsSync(`${path}.missing`));
});

t.test("a fault is named by its place, and the file is untouched", async (t) => {
  const path = fileWith(t, "");
  for (const [content, message] of [
    ['{\n  "a": 1\n  "b": 2\n}', /settings\.json:3:3: not valid JSON \(comma expected\)/],
    ['{"a": 1,}', /:1:9: not valid JSON/],
    ["// mine\n{}", /:1:1: not valid JSON/],
    ["[]", /:1:1: expected an object/],
    ['{"hooks": []}', /:1:11: expected an object/],
    ['{"hooks": {"Stop": {}}}', /:1:20: expected an array/],
    ['{"hooks": {}, "hooks": {}}', /:1:15: "hooks" is there twice/],
    [Buffer.from("\uFEFF{}", "utf16le"), /not UTF-8/],
  ]) {
    writeFileSync(path, content);
    await t.rejects(
      edit(path, (file) => file.append(["hooks", "Stop"], 1)),
      message,
    );
    t.same(readFileSync(path), Buffer.from(content));
  }
});

t.test("comments stay where the file's reader takes them", async (t) => {
  const path = fileWith(t, '{\n  // mine\n  "a": 1,\n}');
  await edit(path, (file) => file.set(["b"], 2), { comments: true });
  t.equal(readFileSync(path, "utf8"), '{\n  // mine\n  "a": 1,\n  "b": 2,\n}');
});

t.test("a comment beside a member outlasts that member", async (t) => {
  for (const [before, after] of [
    ['{"a": 1, /* b, c */ "ours": 2}', '{"a": 1 /* b, c */ }'],
    ['{"ours": 2, // about a\n"a": 1}', '{ // about a\n"a": 1}'],
    ['{\n  "ours": 2 // mine\n}', "{ // mine\n}"],
  ]) {
    const path = fileWith(t, before);
    await edit(path, (file) => file.remove(["ours"]), { comments: true });
    t.equal(readFileSync(path, "utf8"), after);
  }
});
