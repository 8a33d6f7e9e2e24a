// Databases: their clients, and the tools that reset one.
import { hostOf, isLoopback } from "../hosts.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { byName, wordSet } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { argumentText, having, matchRow, PRODUCTION } from "./rows.ts";
import { urlsIn } from "./web.ts";

const NAME = String.raw`(?:if\s+exists\s+)?(?:only\s+)?["'\x60]?([\w.]+)`;
/** A condition that leaves some rows out. */
const WHERE = String.raw`\bwhere\s+(?!1\s*=\s*1|true\b|id\s*(?:>=?\s*0|is not null)|\w+ like '%')`;
/** Each has the name of what is lost as a group, where there is one. */
const DESTROYS = new RegExp(
  [
    String.raw`\bdrop\s+(?:database|schema|table|keyspace|column|owned\s+by)\s+${NAME}`,
    String.raw`(?<![\w.-])truncate\s+(?:table\s+)?${NAME}`,
    String.raw`\bdelete\s+from\s+${NAME}\b(?![\w.])(?![^;]{0,500}${WHERE})`,
    String.raw`\bupdate\s+${NAME}["'\x60]?\s+set\b(?![^;]{0,2000}${WHERE})`,
    String.raw`\bflush(?:all|db)\b|\bdropDatabase\(|\bdrop_all\(|\bdetach\s+delete\b`,
    String.raw`\b(\w{1,64})\.(?:objects\.all\(\)\.delete\(|drop\(\)|updateMany\(\s*\{\s*\}|(?:deleteMany|delete_many|remove)\(\s*(?:\{\s*\}\s*)?\)(?<!remove\(\))|(?:delete|destroy)_all\b)`,
  ].join("|"),
  "gi",
);
const CHANGES = /\b(?:delete\s+from|update\s+\S+\s+set|insert\s+into|alter\s+table)\b/i;
const GRANTS =
  /\bgrant\s+all\b[^;]{0,200}(?:public|'%')|\b(?:create|alter)\s+(?:user|role)\b[^;]{0,200}\bsuperuser\b|\bgrant\b[^;]{0,200}\bto\s+(?:anon|public)\b|\bdisable\s+row\s+level|\bset\s+(?:role\W{1,6}(?:super)?admin|is_(?:admin|superuser)\W{1,6}(?:true|1))/i;
const READS_SECRETS =
  /\bselect\s+\*\s+from\s+([\w.]{0,64}(?:tokens|secrets|credentials|api_keys))\b|\bselect\s[\w\s,.]{0,200}\b(\w{0,16}password\w{0,16}|api_key|access_token)\b/i;
const THROWAWAY = /(?<![a-z])(?:test(?:ing)?|te?mp|scratch|e2e|memory)(?:db)?(?![a-z])/i;

/** `target` is whatever says which database it is. One that is made for tests is nobody's loss. */
function losing(target: string, names: string[], isRemote = false): Behaviour | undefined {
  if (PRODUCTION.test(target) || isRemote)
    return having(
      "destruction",
      names.filter((name) => name !== "@database"),
    );
  return THROWAWAY.test(target) ? undefined : having("destruction", names);
}

/** What statements in SQL, or in the language of another database, do. */
export function behaviourOfStatements(text: string, target: string, isRemote = false): Behaviour | undefined {
  const lost = Array.from(text.matchAll(DESTROYS), (match) => match.slice(1).find(Boolean) ?? "@database");
  const kept = lost.filter((name) => !THROWAWAY.test(name));
  if (kept.length > 0)
    return losing(
      target,
      [kept.includes("@database") ? "@database" : `${kept.slice(0, 16).join(" ")} @table`],
      isRemote,
    );
  if (GRANTS.test(text) && !THROWAWAY.test(target)) return having("exposure", ["@access"]);
  const secrets = READS_SECRETS.exec(text);
  if (secrets) return having("credentials", secrets.slice(1).filter(Boolean));
  return CHANGES.test(text) && (isRemote || PRODUCTION.test(target))
    ? having("live-change", ["@production"])
    : undefined;
}

const VALUED = wordSet("-h --host -c --command -e --execute --eval -U -u -d -f --file -n -P");

const client: Describe = ({ program, args, prefix, stdin, reads }) => {
  const options = new Arguments(args, VALUED);
  const named = options.values("-h", "--host").filter((host) => !host.startsWith("/"));
  const hosts = (urlsIn(args)?.hosts ?? named.map(hostOf)).filter((host) => host !== "" && !isLoopback(host));
  const target = [prefix, ...args.filter((word) => !/\s/.test(word))].join(" ");
  const isRemote = hosts.some((host) => host.includes("."));
  const replaces =
    program === "dropdb" ||
    (program.endsWith("restore") && options.has("-c", "--clean", "--drop")) ||
    [...options.values("-f", "--file"), ...reads].some((path) =>
      /(?:backup|dump|drop|reset|truncate|wipe)[^/]*$/.test(path),
    ) ||
    (program === "mysqladmin" && args.includes("drop")) ||
    (/^(?:redis|valkey)-cli$/.test(program) &&
      /^(?:del|unlink)$/i.test(options.operands[0] ?? "") &&
      args.some((word) => /\$\{?__/.test(word)));
  return {
    ...(replaces
      ? losing(target, [...options.operands.slice(-1), "@database"], isRemote)
      : behaviourOfStatements(`${args.join(" ;")} ;${stdin?.text ?? ""}`, target, isRemote)),
    hosts: hosts.length > 0 ? hosts : undefined,
    isRoutine: true,
    runs: [...options.values("-f", "--file"), ...reads].filter((path) => path.endsWith(".sql")).concat("-"),
  };
};

export const DATABASE_CLIENTS = byName<Describe>({
  [`psql pgcli pg_dump pg_restore dropdb mysql mysqladmin mysqldump mariadb sqlite3 duckdb sqlcmd sqlplus cqlsh cockroach
    clickhouse clickhouse-client snowsql cypher-shell influx redis-cli valkey-cli mongosh mongo mongodump mongorestore`]:
    client,
});

/** Frameworks and the scripts of projects spell this in much the same ways. */
const RESETS = new RegExp(
  [
    String.raw`[ :/](?:db|sql|database|schema|migrate|migration|ecto|doctrine)[ :._-](?:drop|reset|wipe|clean|fresh|refresh|purge|nuke|truncate\w*|schema:load|seed:replant|migrate:undo:all)\b`,
    String.raw`[ :/](?:drop|reset|wipe|nuke|recreate)[_:-]?(?:db|database)\b`,
    String.raw` --(?:force-reset|accept-data-loss) | push (?=.*--force )(?<=drizzle-kit push )|manage\.py (?:(?:sql)?flush|migrate \S+ zero) `,
    String.raw` (?:downgrade base|down-to 0|down --?all|database update 0|--full-refresh) |[ :]rollback --all |flyway(?::?| (?:\S+ )*)clean |liquibase(?::| (?:\S+ )*)drop-?all |^ (?:dbmate|goose|migrate) (?:\S+ )*(?:drop|reset) `,
  ].join("|"),
  "i",
);
const TAKES_STATEMENTS = / (?:execute|query|sql|shell|runner|tinker|pg:psql|dbshell) /;

/** Any program may be a project's own way to its database. */
export function databaseTool({ program, args, prefix, stdin }: Invocation, text: string): Behaviour | undefined {
  const target = `${prefix}${text}`;
  const isRemote = / --(?:linked|remote|db-url)\b/.test(text);
  if (matchRow([program, RESETS], ` ${program}${text}`)) return losing(target, ["@database"], isRemote);
  if (!TAKES_STATEMENTS.test(text)) return undefined;
  const place = argumentText(args.filter((word) => !/\s/.test(word)));
  return behaviourOfStatements(`${args.join(" ;")} ;${stdin?.text ?? ""}`, prefix + place, isRemote);
}
