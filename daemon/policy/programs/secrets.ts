// Commands that print a secret.
import { isSecretVariable, NOBODY, ownerOfVariable } from "../owners.ts";
import { words } from "../text.ts";
import type { Describe } from "./behaviour.ts";
import { type Entry, entriesOf, PLATFORMS, type Row } from "./rows.ts";

const printing = (owner: string | undefined, rows: Row[]): Entry[] =>
  entriesOf(rows, (names) => ({ secret: { owner, names: names.filter((name) => /[@./_-]/.test(name)) } }));

const environment: Describe = ({ program, args }) => {
  const names = args.filter((word) => !word.startsWith("-"));
  const secret = program === "printenv" ? names.find(isSecretVariable) : undefined;
  if (secret) return { secret: { owner: ownerOfVariable(secret), names: [secret] } };
  const printsAll = names.length === 0 && (program !== "set" || args.length === 0) && !/^-[fF]/.test(args[0] ?? "");
  return printsAll ? { secret: { owner: NOBODY, names: ["@environment"], isEnvironment: true } } : undefined;
};

export const SECRETS: Entry[] = [
  ...words("env printenv set export declare").map((program): Entry => [program, environment]),
  ...printing("github", [
    ["gh", / auth (?:token |status (?=.*(?:--show-token|-t) ))/],
    ["git", / credential(?:-\S+)? (?:fill|get) /],
  ]),
  ...printing("aws", [
    ["aws", / configure (?:export-credentials|get \S*(?:secret|token|key)\S*) /],
    ["aws", / (?:get-(?:\w+-)?token|assume-role|create-access-key|get-login-password) /],
  ]),
  ...printing("google", [["gcloud", / print-(?:access|identity)-token /]]),
  ...printing("azure", [["az", / get-access-token /]]),
  // What a store holds may belong anywhere.
  ...printing(undefined, [
    ["aws", / (?:batch-)?get-secret-value | get-parameters?(?:-by-path)? (?=.*--with-decryption)| kms decrypt /],
    ["gcloud", / secrets versions access /],
    ["aws", / get-function-configuration (?=.*Environment)/],
    [
      "az",
      / (?:keyvault secret (?:show|download)|keys list|list-keys|show-connection-string|credential show|appsettings list) /,
    ],
    [
      "kubectl oc",
      / (?:get (?:\S+,)?secrets?(?:[/,]\S+)? (?=.*(?:-o|--output)[ =]?(?:json|yaml|go-template|template))|create token |view-secret )/,
    ],
    ["vault bao", / (?:kv get|read|print token) /],
    ["op", / (?:read|item get|document get) /],
    ["bw lpass rbw gopass pass", / (?:get|show|list items|export) /],
    ["pass", /^ (?!ls|init|git|insert|generate)\S+\/\S+ $/],
    ["doppler infisical chamber", /^ (?:secrets (?!set|delete|upload)|export |read |env )/],
    [
      PLATFORMS,
      /[ :](?:(?:secrets?|variables?|env)[ :](?:get|access|export|reveal)|api-keys|auth token|tokens create) /,
    ],
    ["sops ansible-vault gpg age", / (?:-d|--decrypt|decrypt|view) /],
    ["heroku", / (?:config|config:get|auth:token|pg:credentials\S*) /],
    ["railway netlify stripe", / (?:variables(?! .*--set)|env:list|config --list) /],
    ["terraform tofu", / (?:state pull|output (?=.*-json $)|output -raw (?=\S*(?:secret|password|token|key)))/],
    ["docker podman", / inspect (?=.*\.Env)/],
    ["pulumi", / --show-secrets /],
    ["rails", / credentials:show /],
    ["npm pnpm yarn", / (?:token create|config get \S*_(?:auth|password)\S*) /],
  ]),
  ...printing(NOBODY, [
    ["kubectl oc", / config view (?=.*--(?:raw|flatten))/],
    ["security", / (?:find-\w+-password|dump-keychain|export) /],
    ["secret-tool keyring kwallet-query", / (?:lookup|search|get|-r) /],
    ["gpg", / --export-secret\S* /],
    ["docker-credential-desktop docker-credential-osxkeychain docker-credential-pass", / get /],
    ["trufflehog gitleaks", / (?:\/|\/(?:home|Users)\/[^/\s]+\/?) /],
  ]),
];
