// What holds for every agent, over every payload that its real client sent.
import fc from "fast-check";
import t from "tap";
import { Refusal } from "../../common/errors.ts";
import { needsShared } from "../../test-support/shared.ts";
import { HOSTS } from "../index.ts";
import { loadAgent } from "../load-agent.ts";
import { adapt } from "../sources.ts";
import { folderOf, payloadsOf } from "./captured.ts";

const eventsOf = ({ kind, payload }) => adapt({ kind, payload: Buffer.from(JSON.stringify(payload)) });
const standingOf = ({ status, facts }) => facts.ending ?? facts.cause ?? (facts.background ? "background" : status);

/** Sent to another agent's hook, or of an event that our plugin does not pass on. */
const NOT_OURS = /^(claude-settings|pascal-case)\.|^event\.file\./;

/** How a call ended, by the name of the payload. The first row that fits holds. */
const STANDINGS = {
  "claude-code": {
    denied: /denied/i,
    invalid: /Batch.*nomatch/,
    unobserved: /Batch/,
    failure: /Failure/,
    background: /background|timeout/,
  },
  // The hook adds the exit code, from the transcript.
  codex: { unobserved: /^\w+\.(code_mode_|subagent_)?Bash|transcript_/ },
  "gemini-cli": { failure: /error|missing|nomatch|exit3|signal|refused/, background: /background/ },
  opencode: { denied: /refused|by_rule/, invalid: /invalid/, cancelled: /timeout/, failure: /updated|exit3/ },
  "copilot-cli": { failure: /Failure|exit3/ },
  cursor: { denied: /denied/, failure: /exit2/, unobserved: /no_code/ },
};

const KINDS = {
  subagent: /\.(Agent|spawn_agent|invoke_agent|task$)/,
  write: /\.(Write|Edit|write|replace|create|edit|apply_patch)/,
  read: /\.(Read|Grep|Glob|read|view|grep|glob)/,
  fetch: /fetch/i,
  search: /web_search/,
  mcp: /mcp/,
  other: /ToolSearch|complete_task|invalid/,
};
const rowFor = (table, name, otherwise) => Object.keys(table).find((key) => table[key].test(name)) ?? otherwise;

/** The arguments in which the captured calls have the text of a file, or a prompt. */
const CONTENT = /^(content|file_text|patchText|prompt|message|instruction|result|(old|new)_?str(ing)?)$/i;

for (const host of HOSTS) {
  const options = host.id === "cursor" ? {} : needsShared(folderOf(host.id));
  const captured = () => payloadsOf(host.id).filter(({ name }) => !NOT_OURS.test(name));
  const all = () => captured().map((one) => ({ ...one, event: eventsOf(one)[0] }));
  const calls = () => all().filter(({ event }) => event.role === "start" || event.role === "end");

  t.test(`${host.id}: each event has its agent and its session, and a turn its prompt`, options, async (t) => {
    for (const { name, event } of all()) t.match(event, { channel: host.id, sessionId: /./, name: /./ }, name);
    const roles = new Set(all().map(({ event }) => event.role));
    for (const role of ["session-start", "prompt", "end", "turn-end"]) t.ok(roles.has(role), role);
    for (const { name, event } of all().filter(({ event }) => event.role === "prompt"))
      t.match(event.prompt, /\w/, name);
  });

  t.test(`${host.id}: an outcome is signed only on evidence`, options, async (t) => {
    for (const { name, event } of calls()) {
      const expected = event.role === "start" ? "pending" : rowFor(STANDINGS[host.id], name, "success");
      t.equal(standingOf(event), expected, name);
      t.equal(event.awaitsVerdict === true, event.role === "start", `${name} waits for a verdict only at its start`);
    }
  });

  t.test(`${host.id}: each call says what it does, and keeps no content`, options, async (t) => {
    for (const { name, event } of calls().filter(({ name }) => !name.endsWith("parallel"))) {
      const [action] = event.actions;
      t.equal(action.kind, rowFor(KINDS, name, "shell"), name);
      const subject = { shell: action.command, write: action.path, fetch: action.url, mcp: action.tool };
      if (action.kind in subject) t.match(subject[action.kind], /./, `${name} names what it acts on`);
      if (action.kind === "mcp") continue;
      const kept = Object.keys(event.input).filter((key) => event.keptArguments.has(key));
      const isContent = (key) => CONTENT.test(key) || (key === "command" && action.kind === "write");
      t.same(kept.filter(isContent), [], name);
    }
  });

  t.test(`${host.id}: a subagent's events are in its parent's session, and begin no turn`, options, async (t) => {
    for (const { name, event } of all().filter(({ event }) => event.facts.agent_id)) {
      t.not(event.sessionId, event.facts.agent_id, name);
      t.match(event.role, /^(start|end|other)$/, name);
      t.notOk(event.closesCalls, name);
    }
  });

  t.test(`${host.id}: a member of any type gives events or a refusal`, options, async (t) => {
    const changed = (value, path: number[], other) => {
      const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
      if (path.length === 0 || keys.length === 0) return other;
      const key = keys[path[0] % keys.length];
      return Object.assign(structuredClone(value), { [key]: changed(value[key], path.slice(1), other) });
    };
    const paths = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });
    const property = fc.property(fc.constantFrom(...captured()), paths, fc.jsonValue(), (one, path, other) => {
      try {
        eventsOf({ kind: one.kind, payload: changed(one.payload, path, other) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    });
    t.doesNotThrow(() => fc.assert(property, { seed: 14, numRuns: 1000 }));
  });

  t.test(`${host.id}: the daemon knows each event that setup asks for, in the same role`, async (t) => {
    const roles = { "before-call": "start", "session-start": "session-start", "session-end": "session-end" };
    for (const { name, role } of (await loadAgent(host.id)).events) {
      t.match(host.events[name], { role: roles[role] ?? String }, name);
    }
  });
}

t.test(
  "what another agent sends to Claude Code's hooks is no event",
  needsShared(folderOf("gemini-cli")),
  async (t) => {
    const copilot = payloadsOf("copilot-cli").filter(({ name }) => NOT_OURS.test(name));
    for (const { name, payload } of [...copilot, ...payloadsOf("cursor"), ...payloadsOf("gemini-cli")]) {
      t.same(eventsOf({ kind: "claude-code", payload }), [], name);
    }
  },
);
