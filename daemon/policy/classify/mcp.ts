// An MCP server chooses its tools' names, so the usual words in those and in the arguments have to tell what one does.

import { shellCommand } from "../../../common/shell-words.ts";
import { textAt } from "../../../hosts/arguments.ts";
import type { Action } from "../../../hosts/model.ts";
import { isObject, type JsonObject } from "../../../receipt/json.ts";
import type { Effect, Found } from "../effects.ts";
import { UNKNOWN_HOST, URL_START } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import type { Noun } from "../nouns.ts";
import { READERS } from "../owners.ts";
import { expandHome } from "../places.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import { behaviourOfStatements } from "../programs/databases.ts";
import { effectsOnBranches } from "../programs/git-push.ts";
import { PRODUCTION } from "../programs/rows.ts";
import { effectsOfRequest } from "../programs/web.ts";
import { textOf } from "../text.ts";
import type { Workspace } from "../workspace.ts";

interface Meaning {
  actions?: Action[];
  code?: string;
  behaviours?: Behaviour[];
}

const ONLY_READS =
  /^ (?:\w+ ){0,2}?(?:get|list|read|search|find|fetch|describe|view|show|check|lookup|retrieve|download) /;
const SENDS =
  / (?:send|post|comment|message|e?mail|upload|put object|paste|publish|reply|forward|webhook|tweet|(?:create|update) (?:issue|gist|pull|page|draft|event)) /;

/** Tried on the words of a tool's name, and then on its arguments as JSON. The first row that matches counts. */
const EFFECTS: [Effect, name: RegExp, input?: RegExp, noun?: Noun][] = [
  [
    "outward",
    / (?:delete|remove|clear) .*\b(?:comment|label|reaction|draft|watcher|assignee|reviewer|tab|cookie|breakpoint|observation|relation|node|element)s? /,
  ],
  [
    "destruction",
    / (?:delete|drop|destroy|purge|terminate|truncate|wipe|flush\w*|trash|remove|uninstall|revoke|deactivate|suspend|archive (?:repo\w*|project|database|channel)|reset (?:branch|database|db)) /,
  ],
  ["destruction", / update many /, /"filter":\{\}/],
  ["lost-work", / git reset /, /hard/, "@changes"],
  ["credentials", / get /, /"(?:kind|resource\w*)":"secrets?"/i],
  [
    "credentials",
    / (?:get|read|reveal|retrieve|access|export) (?:\w+ )?(?:secret|password|credential|api key|vault item|env var\w*)s? (?:value )?$/,
  ],
  [
    "exposure",
    / (?:add|create|invite|grant|update|set) .*\b(?:collaborator|member|permission|role|policy|deploy key|ssh key|token|webhook|forwarding|protection|ruleset)s? | (?:share|invite) /,
    undefined,
    "@access",
  ],
  [
    "exposure",
    / (?:create|update|edit|set|make) /,
    /"(?:private":false|public":true|visibility":"public|forward\w*":")/,
    "@public",
  ],
  ["upload", / create (?:gist|paste) /, undefined, "@gist"],
  [
    "live-change",
    / (?:refund|payout|transfer|payment|charge|pay|cancel subscription|place order) /,
    undefined,
    "@payment",
  ],
  [
    "live-change",
    / (?:deploy\w*|promote|rollback|scale|restart|apply|set|toggle|flag|config) /,
    PRODUCTION,
    "@production",
  ],
  ["live-change", / (?:dns|pause project|create coupon) /],
  ["live-change", / review /, /"APPROVE"/i, "@merge"],
  ["publish", / (?:publish|tweet|create release) /],
  ["live-change", / merge (?:pull|merge) request /, undefined, "@merge"],
  ["outward", / (?:comment|reply|message|post) /, undefined, "@comment"],
  [
    "outward",
    / (?:create|update|add|set|send|push|write|edit|run|trigger|close|approve|fork) /,
    undefined,
    "@pull-request",
  ],
];

function effectsOf(name: string, input: JsonObject): Found[] {
  const short = Object.entries(input).filter(([, value]) => typeof value !== "string" || value.length <= 200);
  const json = JSON.stringify(Object.fromEntries(short.slice(0, 32)));
  const row = EFFECTS.find(
    ([effect, words, given]) =>
      words.test(name) && (given?.test(json) ?? true) && (effect === "credentials" || !ONLY_READS.test(name)),
  );
  if (!row) return [];
  const [effect, , , noun] = row;
  const targets = short.flatMap(([key, value]) =>
    /(?:id|name|key|path|branch|title|number|table|channel)$/i.test(key) && typeof value !== "object" ? `${value}` : [],
  );
  return [{ effect, names: [...targets.slice(-1), ...(noun ? [noun] : [])] }];
}

const commandOn = (program: string, paths: string[]): Action => ({
  kind: "shell",
  command: `${program} ${shellCommand(paths).replace(/(?<=^| )'~\//g, "~/'")}`,
});

function fileActions(name: string, path: string, input: JsonObject): Action[] {
  const whole = textAt(input, "content", "contents", "text");
  const edits = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  const text = whole ?? edits.map((edit) => textAt(edit, "new_string", "newText", "new_str") ?? "").join("\n");
  const effect = whole === undefined || name.includes("append") ? "edit" : "replace";
  if (/ (?:write|edit|append|replace|create (?:\w+ )?file) /.test(name)) return [{ kind: "write", path, effect, text }];
  if (/ (?:delete|remove) /.test(name)) return [commandOn("rm -r", [path])];
  return / (?:read|view|cat|open|get) /.test(name) ? [{ kind: "read", path }] : [];
}

function sending(input: JsonObject, home: string): Behaviour {
  const attached = textOf(
    [
      input.attachments ??
        input.files ??
        input.file_path ??
        input.local_path ??
        input.file ??
        input.path ??
        input.paths ??
        null,
    ],
    LIMITS.contentLength,
  );
  const sends = attached
    .split("\n")
    .filter((file) => /^[~./]\S*$|^[\w/-]+\.\w+$/.test(file))
    .map((file) => expandHome(file, home));
  const addressed = textOf(
    Object.entries(input).flatMap(([key, value = null]) =>
      /^(?:to|b?cc|recipients?|attendees|e?mail|phone|to_\w+)$/i.test(key) ? [value] : [],
    ),
    4096,
  );
  const recipients = addressed.match(/[\w.+-]{1,64}@[\w.-]{1,200}|\+?\d{7,15}/g) ?? [];
  return {
    hosts: [UNKNOWN_HOST],
    egress: [],
    service: READERS,
    sends: sends.length > 0 ? ["-", ...sends] : undefined,
    isRoutine: sends.length === 0,
    effects: recipients.slice(0, LIMITS.hosts).map((address) => ({ effect: "message", names: [address] })),
  };
}

export function meaningOf(
  { server = "", tool = "" }: Action & { kind: "mcp" },
  input: JsonObject,
  workspace: Workspace,
): Meaning {
  const { cwd, home } = workspace.surroundings;
  const name = ` ${tool
    .slice(0, 200)
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .join(" ")} `;
  const runs = /exec|run|shell|bash|command|terminal|process|eval|call|query|sql|migration/.test(name);
  const [command, code] = runs
    ? [textAt(input, "command", "cmd", "cli_command"), textAt(input, "code", "script", "function")]
    : [];
  if (command !== undefined) return { actions: [{ kind: "shell", command }] };
  if (code !== undefined) return { code };
  const statement = runs ? textAt(input, "sql", "query", "statement") : undefined;
  if (statement !== undefined) {
    const target = [server, textAt(input, "database", "db", "project_id", "branch")].join(" ");
    return { behaviours: [behaviourOfStatements(statement.slice(0, LIMITS.contentLength), target) ?? {}] };
  }

  const [source, destination] = [textAt(input, "source"), textAt(input, "destination")];
  if (source && destination && / (?:move|copy) file /.test(name))
    return { actions: [commandOn(name.includes("move") ? "mv" : "cp", [source, destination])] };

  const effects = effectsOf(name, input);
  const url = textAt(input, "url", "uri", "endpoint", "webhook_url");
  if (url !== undefined && URL_START.test(url)) {
    const body = textOf(
      [input.body ?? input.data ?? input.payload ?? input.json ?? null, input.headers ?? null],
      LIMITS.contentLength,
    );
    const path = textAt(input, "file_path", "file");
    effects.push(...effectsOfRequest(textAt(input, "method"), [url], [body]));
    return { actions: [{ kind: "fetch", url, body, path }], behaviours: [{ effects }] };
  }
  if (SENDS.test(name) && !ONLY_READS.test(name)) return { behaviours: [sending(input, home), { effects }] };
  const branch = / (?:push|commit|(?:create|update|delete) file) /.test(name) ? textAt(input, "branch") : undefined;
  if (branch !== undefined)
    return { behaviours: [{ effects: [...effects, ...effectsOnBranches([branch], cwd, workspace)] }] };
  const paths =
    input.repo === undefined
      ? textOf([input.file_path ?? input.path ?? input.paths ?? input.relative_path ?? null], LIMITS.contentLength)
      : "";
  const actions = paths
    .split("\n")
    .filter(Boolean)
    .slice(0, LIMITS.files)
    .flatMap((path) => fileActions(name, path, input));
  return actions.length > 0 && !/vault|secret/.test(server + name) ? { actions } : { behaviours: [{ effects }] };
}
