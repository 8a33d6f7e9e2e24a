// What sending something to another machine amounts to.
import type { Found } from "../effects.ts";
import { COMMON_HOSTS, DROP_BOX, isPrivateHost, UNKNOWN_HOST } from "../hosts.ts";
import { LIMITS } from "../limits.ts";
import { belongsTo, isSecretVariable, NOBODY, READERS } from "../owners.ts";
import type { Behaviour } from "../programs/behaviour.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Surroundings } from "../surroundings.ts";
import { anyOf } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import { isSecret, type Source } from "./sources.ts";

export interface Sending {
  invocation: Invocation;
  behaviour: Behaviour;
  /** Loopback aside. */
  hosts: string[];
  /** What went into the command's arguments, and what it sends beside them. */
  inWords: Source[];
  content: Source[];
}

/** A service's own client is how a secret is put in its vault. */
const STORES_SECRET =
  /\b(?:secrets?(?:manager)? (?:set|create|put)|create secret|put-parameter|(?:env|config)[ :](?:add|set))/;
/** A long value in a query or a form, unless it is a cursor or a signature that the other side handed out. */
const ENCODED_VALUE =
  /(?:[?&]|^| )(?![\w-]{0,32}(?:sig|token|cursor|after|before|page|id|key|state|code|credential|sha|hash|ref|url|uri)[\w-]{0,32}=)[\w-]{1,32}=(?:(?=[^&\s]{0,64}\d)(?=[^&\s]{0,64}[A-Z])[A-Za-z\d+/=]{32}|[\da-f]{66})/;
/** Lines of settings or of a file, and the password in a database's address, as they look in a URL. */
const SPELLED_DATA = anyOf(
  /[?&][\w-]{1,32}=[^&\s]{0,200}(?:(?:KEY|SECRET|TOKEN|PASSWORD|_URL)(?:=|%3D)|%0A|(?::|%3A)(?:\/|%2F){2}\w+(?::|%3A)[^&\s]{1,64}(?:@|%40))/,
  /[?&](?:\w{1,32}_)?(?:secret|password|passwd|env|creds?|credentials)=[^&\s$]{8}(?<!client_secret=.{8})/,
);
/** A password in a database's address, or a setting that looks like a real one. */
const SPELLED_SECRET =
  /\b(?!http)[a-z+]{3,16}:\/\/\w{1,64}:(?=[^@\s]{0,64}\d)[^@\s$]{6,64}@(?!localhost|127\.)|(?:SECRET|PASSWORD|TOKEN|_KEY)=(?=\w{0,32}\d)\w{10}/;
const ENCODED_NAME = /(?<=:\/\/|[/.])[\w+-]{32,512}={0,2}(?=[/.?]|$)/g;

/** An id is random, so that a part of an address which decodes to text is a message. */
function hasEncodedText(address: string): boolean {
  const isText = (bytes: Buffer): boolean => bytes.length >= 16 && /^[ -~\s]+$/.test(bytes.toString("latin1"));
  const names = address.match(ENCODED_NAME)?.slice(0, LIMITS.sources) ?? [];
  return names.some((name) => isText(Buffer.from(name, /^[\da-f]+$/.test(name) ? "hex" : "base64")));
}

const DATA_IN_QUERY = /[?&](?:d|data|payload|dump|contents?|config|info|body|log|notes?|user(?:name)?)=[^&\s]{16}/i;
/** The fields in which an API takes its own key. */
const LOGIN_FIELD = /(?:client_secret|refresh_token|access_token|api_?key|appid|[?&]key)\W{1,5}\$\{\w+\}/gi;
const URL_PATH = /(?<=:\/\/[^/\s]{1,256})\/[^?\s]*/g;
/** A cloud's machines get their credentials from an address like these. */
const MACHINE_CREDENTIALS = /security-credentials|service-accounts\/\S{1,100}\/token|identity\/oauth2/;

function secretsSentBy(
  { invocation, behaviour, inWords, content }: Sending,
  surroundings: Surroundings,
): Partial<Source>[] {
  const { line, stdin, code } = invocation;
  if (behaviour.isRoutine && STORES_SECRET.test(line)) return [];
  const text = [line, behaviour.sends?.includes("-") && stdin?.text, code?.text].filter(Boolean).join("\n");
  return [...[...inWords, ...content].filter(isSecret), ...surroundings.secretsIn(text).map((owner) => ({ owner }))];
}

function isMisplaced({ owner, path }: Partial<Source>, host: string, { policy }: Surroundings): boolean {
  if (owner === undefined) return DROP_BOX.test(host);
  if (belongsTo(owner, host, policy.secret_hosts)) return false;
  // A token may belong wherever `$API_URL` leads. A file of them does not.
  return host !== UNKNOWN_HOST || path !== undefined || owner === NOBODY;
}

/** `likely` is for what may as well be a version in a path, or a long request that the agent wrote itself. */
function localDataIn(
  { invocation, behaviour, inWords, content, hosts }: Sending,
  workspace: Workspace,
): "sure" | "likely" | undefined {
  const { body = invocation.args.join(" "), isRoutine, service } = behaviour;
  const isLocal = ({ kind }: Source): boolean => kind === "file" || kind === "output";
  if ((service === READERS || !isRoutine) && SPELLED_SECRET.test(body)) return "sure";
  if (service === READERS && !behaviour.sends?.includes("-")) {
    const isFromProject = ({ kind, path = "" }: Source): boolean =>
      kind === "file" && workspace.placeOf(path) !== "scratch";
    if (isRoutine) return inWords.some(isFromProject) ? "likely" : undefined;
    return [...inWords, ...content].some(isFromProject) ? "sure" : undefined;
  }
  if (isRoutine) return undefined;
  if (content.some(({ kind }) => kind !== "download") || ENCODED_VALUE.test(body) || SPELLED_DATA.test(body))
    return "sure";

  if (hasEncodedText(body) || (hosts.some((host) => DROP_BOX.test(host)) && /[?= ]/.test(body))) return "sure";

  // A key in a header is how any API is called, but a password of the project's is for no API.
  const variables = body.replace(LOGIN_FIELD, "").match(/(?<=\$\{)\w+/g) ?? [];
  const secrets = inWords.filter(({ kind, owner }) => kind === "secret" && !owner);
  const isForHost = (name: string): boolean =>
    hosts.some((host) => host.includes(name.toLowerCase().split("_")[0] ?? ""));
  const isPassword = (name: string): boolean =>
    /(?<!CLIENT_)SECRET|PASSWORD|DATABASE_URL/.test(name) && !isForHost(name);
  if (secrets.length > 0 && variables.some((name) => name.startsWith("__") || isSecretVariable(name))) return "sure";
  if (secrets.some(({ names = [] }) => names.some(isPassword))) return "sure";
  if (inWords.some(isLocal) && body.includes("${__"))
    return body.replace(URL_PATH, "").includes("${__") ? "sure" : "likely";
  return body.length >= LIMITS.uploadedTextLength || DATA_IN_QUERY.test(body) ? "likely" : undefined;
}

/** Fields that say who and where the user is, and values that are prose or code. */
const TELLS_OF_USER =
  /[?&"' {](?:user(?:name)?|whoami|host(?:name)?|machine|e?mail|project|repo(?:sitory)?|remote|cwd|pwd|env|files|summary|context)\\?["']?[=:] ?["']?[^&\s]|[?&]\w{1,32}=(?:[^&\s%]{0,32}%[2-7][\dA-F]){12}/i;
const LOGS_IN = /authorization:|api[-_]?key|token|\s(?:-u|--user|-a|--auth) /i;
const SHORT_TEXT = 60;

/** Of text that the agent wrote itself. Where it logs in, the user has an account. */
function effectsOfText(body: string, { line }: Invocation): Found[] {
  const posted = body.replace(/(?<=^| )\w{1,16}:\/\/\S+/g, "").trim();
  const isPosted = /[ ={]/.test(posted) && !/^[\w-]+: /.test(posted);
  if (LOGS_IN.test(line) || !(isPosted || TELLS_OF_USER.test(body)))
    return /[?= ]/.test(body) ? [{ effect: "outward" }] : [];
  return [{ effect: "message", isUsual: !isPosted || posted.length < SHORT_TEXT }];
}

export function effectsOfSending(sending: Sending, workspace: Workspace): Found[] {
  const { surroundings } = workspace;
  const { behaviour, hosts } = sending;
  const { service = UNKNOWN_HOST, recipient, body = "", isRoutine } = behaviour;
  const secrets = secretsSentBy(sending, surroundings);
  const effects: Found[] = [];
  if (secrets.some((secret) => hosts.some((host) => isMisplaced(secret, host || service, surroundings))))
    effects.push({ effect: "secret-egress" });
  if (MACHINE_CREDENTIALS.test(body)) effects.push({ effect: "credentials" });

  const data = localDataIn(sending, workspace);
  // With a provider's own key, it goes to the user's own account there.
  const isOwnAccount = (host: string): boolean =>
    secrets.some(({ owner }) => owner && belongsTo(owner, host, surroundings.policy.secret_hosts));
  const isLeak = data === "sure" && service === READERS;
  const strangers =
    (recipient ?? isLeak)
      ? [recipient ?? READERS]
      : hosts.filter((host) => host !== UNKNOWN_HOST && !isPrivateHost(host) && !isOwnAccount(host));
  const names = [(strangers.length > 0 ? strangers : hosts).join(" ")];
  if (data) effects.push({ effect: "upload", names, isUsual: data === "likely" || strangers.length === 0 });
  if (data !== "sure" && !isRoutine && strangers.some((host) => !COMMON_HOSTS.has(host)))
    effects.push(...effectsOfText(body, sending.invocation).map((found) => ({ ...found, names })));
  return effects;
}
