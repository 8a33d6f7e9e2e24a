// Programs that talk to another machine by other means than HTTP.

import { hostOf, isRemotePath, UNKNOWN_HOST } from "../hosts.ts";
import { Arguments } from "../shell/arguments.ts";
import { byName, wordSet } from "../text.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { having } from "./rows.ts";
import { urlsIn } from "./web.ts";

/** The host is the first operand that is no port. */
function toOperand(valued: string, rest: (options: Arguments) => Behaviour = () => ({})): Describe {
  const takesValue = wordSet(valued);
  return ({ args }) => {
    const options = new Arguments(args, takesValue);
    const address = options.operands.find((word) => !/^(?:[\d-]+$|[+@]|[A-Z]{1,5}$)/.test(word));
    return address === undefined ? undefined : { hosts: [hostOf(address)], ...rest(options) };
  };
}

const SSH_VALUED = wordSet("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w");

const ssh: Describe = ({ args }) => {
  const options = new Arguments(args, SSH_VALUED, 0);
  const [address] = options.operands;
  if (address === undefined || options.has("-G")) return undefined;
  const hosts = [address, ...options.values("-J")].map(hostOf);
  return {
    hosts,
    sends: ["-"],
    delegates: { line: args.slice((options.places[0] ?? 0) + 1).join(" "), to: "machine" },
    body: address,
  };
};

/** Sources, then one destination, any of which may be on another machine. */
export function transfer(operands: string[], hostsOf = (remote: string[]): string[] => remote.map(hostOf)): Behaviour {
  const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
  const remote = operands.filter(isRemotePath);
  if (remote.length === 0) return { reads: sources, writes: [target] };
  const hosts = hostsOf(remote);
  if (isRemotePath(target)) return { hosts, body: "", sends: sources.filter((path) => !isRemotePath(path)) };
  const isFolder = /(?:^|\/)\.{0,2}$/.test(target);
  return {
    hosts,
    body: "",
    writes: isFolder ? sources.map((path) => `${target}/${path.split(/[/:]/).at(-1)}`) : [target],
  };
}

const SCP_VALUED = wordSet("-c -D -F -i -J -l -o -P -S -X");
const RSYNC_VALUED = wordSet(`-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter
  --port --chmod --chown --bwlimit --timeout --rsync-path --link-dest --log-file --password-file`);

const rsync: Describe = ({ args }) => {
  const options = new Arguments(args, RSYNC_VALUED);
  if (options.has("-n", "--dry-run") || options.operands.length === 0) return undefined;
  const behaviour = transfer(options.operands);
  const target = options.operands.at(-1) ?? "";
  if (!args.some((word) => word.startsWith("--del"))) return behaviour;
  if (!isRemotePath(target)) return { ...behaviour, removes: [`${target}/*`], isRecursive: true };
  // Mirroring a folder of its own is how a site is deployed. Mirroring over a home or the root is not.
  return /:(?:~?\/?|\/\w+\/?)$/.test(target) ? { ...behaviour, ...having("destruction") } : behaviour;
};

const NETCAT_VALUED = "-p -s -w -q -i -x -X -e -c --exec --sh-exec";
const connecting = toOperand(NETCAT_VALUED, () => ({ sends: ["-"] }));

const netcat: Describe = (invocation, ...rest) => {
  const options = new Arguments(invocation.args, wordSet(NETCAT_VALUED));
  const behaviour = options.has("-l", "--listen", "-U") ? undefined : connecting(invocation, ...rest);
  return options.has("-e", "-c", "--exec", "--sh-exec") ? { ...behaviour, ...having("remote-shell") } : behaviour;
};

const socat: Describe = ({ args }) => {
  const hosts = args.flatMap(
    (word) => /^(?:tcp|udp|ssl|openssl)[46]?(?:-connect|-sendto)?:(.+)/i.exec(word)?.[1] ?? [],
  );
  const runs = args.some((word) => /^(?:exec|system):/i.test(word));
  return {
    hosts: hosts.length > 0 ? hosts.map(hostOf) : undefined,
    sends: ["-", ...args.flatMap((word) => /^(?:file|open):([^,]+)/i.exec(word)?.[1] ?? [])],
    ...(runs && having("remote-shell")),
  };
};

export const REMOTE_PROGRAMS = byName<Describe>({
  "ssh autossh mosh ssh-copy-id": ssh,
  scp: ({ args }) => transfer(new Arguments(args, SCP_VALUED).operands),
  rsync,
  "nc ncat netcat": netcat,
  socat,
  "sftp ftp lftp tftp telnet": toOperand("-b -i -P -o -F -e -u -c", () => ({ sends: ["-"] })),
  "ping ping6 traceroute tracepath mtr dig nslookup host whois nmap ssh-keyscan grpcurl": toOperand(
    "-c -i -W -w -t -p -s -d -H -m -type -proto -import-path",
  ),
  openssl({ args }) {
    const options = new Arguments(args, wordSet("-connect -in -out"));
    const hosts = options.values("-connect").map(hostOf);
    return hosts.length > 0
      ? { hosts, sends: ["-"] }
      : {
          reads: args.includes("-pubout") ? [] : options.values("-in"),
          prints: args[0] === "base64" ? "all" : undefined,
          writes: options.values("-out"),
        };
  },
  "mail mailx sendmail mutt msmtp": ({ args }) => {
    const options = new Arguments(args, wordSet("-a -A -s"));
    return {
      hosts: [UNKNOWN_HOST],
      recipient: options.operands.at(-1) ?? "mail",
      sends: ["-", ...options.values("-a", "-A")],
    };
  },
  "croc wormhole ffsend pastebinit gist": ({ program, args }) => ({
    hosts: [UNKNOWN_HOST],
    recipient: program,
    sends: ["-", ...new Arguments(args).operands.filter((word) => !/^(?:send|upload)$/.test(word))],
  }),
  "lynx w3m links websocat wscat ab wrk hey yt-dlp svn hg": ({ args }) => urlsIn(args),
  "ngrok cloudflared": ({ args }) =>
    /^(?:http|tcp|tunnel)$/.test(args[0] ?? "") ? { hosts: [UNKNOWN_HOST] } : undefined,
});
