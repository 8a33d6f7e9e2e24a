import type { Paths } from "../emitter-sdk/paths.ts";

const RESTART_SECONDS = 2;

/** In a unit, `%` starts a specifier. */
const unitText = (text: string): string => text.replaceAll("%", "%%");

/** One word of a command line, in which `$` starts a variable. */
const unitWord = (text: string): string => JSON.stringify(unitText(text).replaceAll("$", "$$$$"));

const xmlText = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** A user unit, or with `user` a system unit that runs as that user. */
export function systemdUnit(paths: Paths, user?: string): string {
  const confinement = [`User=${user}`, "NoNewPrivileges=yes", "ProtectSystem=full"];
  return [
    "[Unit]",
    "Description=Signs receipts for an agent's tool calls",
    "StartLimitIntervalSec=60",
    "StartLimitBurst=10",
    "",
    "[Service]",
    // systemd takes no program with a quote in its path, but any argument.
    `ExecStart=/bin/sh ${unitWord(paths.launcher)} daemon run`,
    `StandardError=append:${unitText(paths.log)}`,
    "Restart=on-failure",
    `RestartSec=${RESTART_SECONDS}`,
    ...(user === undefined ? [] : confinement),
    "",
    "[Install]",
    `WantedBy=${user === undefined ? "default" : "multi-user"}.target`,
    "",
  ].join("\n");
}

export function launchdAgent(paths: Paths, label: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${label}</string>
  <key>ProgramArguments</key>
  <array><string>${xmlText(paths.launcher)}</string><string>daemon</string><string>run</string></array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>${xmlText(paths.log)}</string>
</dict>
</plist>
`;
}
