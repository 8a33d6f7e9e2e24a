import { resolve } from "node:path";
import { readIfPresent } from "../../common/files.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

const RESTART_SECONDS = 2;
const CERTIFICATES = "NODE_EXTRA_CA_CERTS";

/**
 * All that the daemon has no use for. It needs memory that is writable and executable, for V8, the network, for its
 * exporters, and folders outside its home, for checkpoints. The user that is audited must see its own id on its events.
 */
const CONFINEMENT = [
  "NoNewPrivileges=yes",
  "CapabilityBoundingSet=",
  "ProtectSystem=full",
  "PrivateTmp=yes",
  "PrivateDevices=yes",
  "ProtectClock=yes",
  "ProtectControlGroups=yes",
  "ProtectHostname=yes",
  "ProtectKernelLogs=yes",
  "ProtectKernelModules=yes",
  "ProtectKernelTunables=yes",
  "ProtectProc=invisible",
  "RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6",
  "RestrictNamespaces=yes",
  "RestrictRealtime=yes",
  "RestrictSUIDSGID=yes",
  "LockPersonality=yes",
  "RemoveIPC=yes",
  "SystemCallArchitectures=native",
  "SystemCallFilter=@system-service",
  "SystemCallErrorNumber=EPERM",
  "UMask=0027",
];

/** In a unit, `%` starts a specifier. */
const unitText = (text: string): string => JSON.stringify(text.replaceAll("%", "%%"));

/** One word of a command line, in which `$` starts a variable. */
const unitWord = (text: string): string => unitText(text.replaceAll("$", "$$$$"));

const xmlText = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/**
 * The file of certificates that the daemon's exporters need behind a company's proxy. A service inherits no
 * variables, so setup passes this one on. Where it is not set, the service's `file` keeps the one that it has.
 */
export function extraCertificates(file: string): string | undefined {
  const named = process.env[CERTIFICATES];
  if (named !== undefined) return named === "" ? undefined : resolve(named);
  const text = readIfPresent(file) ?? "";
  const [, inUnit] = new RegExp(`^Environment="${CERTIFICATES}=(.*)"$`, "m").exec(text) ?? [];
  const [, inPlist] = new RegExp(`<key>${CERTIFICATES}</key><string>(.*?)</string>`).exec(text) ?? [];
  if (inUnit !== undefined) return inUnit.replaceAll(/[%\\](.)/g, "$1");
  return inPlist?.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

export function systemdUnit(paths: Paths, { user, certificates }: { user?: string; certificates?: string }): string {
  return [
    "[Unit]",
    "Description=Signs receipts for an agent's tool calls",
    "StartLimitIntervalSec=0",
    "",
    "[Service]",
    // systemd takes no program with a quote in its path, but any argument. The shell opens the log as the daemon's
    // user, where systemd would open it as root, through whatever link that user had put in its place.
    `ExecStart=/bin/sh -c 'exec "$$0" daemon run 2>>"$$1"' ${unitWord(paths.launcher)} ${unitWord(paths.log)}`,
    ...(certificates === undefined ? [] : [`Environment=${unitText(`${CERTIFICATES}=${certificates}`)}`]),
    "Restart=on-failure",
    `RestartSec=${RESTART_SECONDS}`,
    ...(user === undefined ? [] : [`User=${user}`, ...CONFINEMENT]),
    "",
    "[Install]",
    `WantedBy=${user === undefined ? "default" : "multi-user"}.target`,
    "",
  ].join("\n");
}

export function launchdAgent(paths: Paths, label: string, certificates?: string): string {
  const variables =
    certificates === undefined ? "" : `<key>${CERTIFICATES}</key><string>${xmlText(certificates)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array><string>${xmlText(paths.launcher)}</string><string>daemon</string><string>run</string></array>
  <key>EnvironmentVariables</key><dict>${variables}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>${xmlText(paths.log)}</string>
</dict>
</plist>
`;
}
