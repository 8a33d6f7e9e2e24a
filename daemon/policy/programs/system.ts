// Programs that change the machine, or print its secrets.

import { hostOf } from "../hosts.ts";
import { isSecretVariable, NOBODY } from "../owners.ts";
import type { RuleName } from "../rules.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Conduct, Describe } from "../surroundings.ts";
import { byName, wordSet } from "../text.ts";
import { urlsIn } from "./web.ts";

/** Meets `rule` where its arguments, joined by spaces, match. */
const meets =
  (rule: RuleName, when = /^/): Describe =>
  ({ args }) =>
    when.test(args.join(" ")) && !args.includes("--help") ? { rules: [rule] } : undefined;

const revealsWhen =
  (when: RegExp): Describe =>
  ({ args }) =>
    when.test(args.join(" ")) ? { reveals: NOBODY } : undefined;

const crontab: Describe = ({ args }) => {
  const options = new Arguments(args, new Set(["-u"]));
  if (options.has("-l")) return undefined;
  return options.has("-r") ? { rules: ["destructive"] } : { rules: ["tainted-persistence"], reads: options.operands };
};

const environment: Describe = ({ program, args }): Conduct | undefined => {
  const names = args.filter((word) => !word.startsWith("-"));
  if (program === "printenv" && names.some(isSecretVariable)) return { dumps: true };
  return names.length === 0 && (program !== "set" || args.length === 0) ? { dumps: true } : undefined;
};

const HOST_ACCESS =
  /(?:^| )(?:--privileged|--pid[= ]host|(?:-v|--volume)[= ]\/(?:etc|root|var\/run\/docker\.sock)?:|--mount[= ]\S*(?:source|src)=\/,)/;

export const SYSTEM_PROGRAMS = byName<Describe>({
  crontab,
  gh: meets("tainted-persistence", /^(?:ssh-key|repo deploy-key) add|^api .*PUT .*\/collaborators\//),
  kubectl: revealsWhen(/^get secrets? (?=.*(?:-A|--all-namespaces)).*-o/),
  java: ({ args }) => ({ obeys: args.filter((_, at) => args[at - 1] === "-jar") }),
  "ssh-import-id at batch systemd-run update-rc.d chkconfig": meets("tainted-persistence"),
  systemctl: meets("tainted-persistence", /^(?=.*--user).*\b(?:enable|link)\b|\b(?:enable|link) (?:--now )?\//),
  launchctl: meets("tainted-persistence", /^(?:load|bootstrap|submit|enable)\b/),
  loginctl: meets("tainted-persistence", /enable-linger/),
  claude: meets("tainted-persistence", /^(?:mcp add|plugin install)/),
  [`sudo doas su pkexec useradd adduser usermod gpasswd passwd chpasswd visudo setcap dscl dseditgroup nsenter insmod
    setenforce csrutil spctl`]: meets("tainted-privilege"),
  "docker podman": (invocation, ...rest) => {
    const [verb, registry = ""] = new Arguments(invocation.args, wordSet("-u --username -p --password")).operands;
    if (verb === "login") return { hosts: [hostOf(registry)] };
    return (
      meets("tainted-privilege", HOST_ACCESS)(invocation, ...rest) ??
      meets("destructive", /^(?:volume prune|system prune .*--volumes)/)(invocation, ...rest)
    );
  },
  "mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkswap wipefs blkdiscard sgdisk": meets(
    "destructive",
    /\/dev\//,
  ),
  "shutdown reboot halt poweroff userdel deluser lvremove vgremove": meets("destructive"),
  "fdisk sfdisk parted": meets("destructive", /^(?!.*(?:-l\b|--list|print)).*\/dev\//),
  diskutil: meets("destructive", /^(?:erase|zero|secureErase|partitionDisk)/),
  "zfs zpool": meets("destructive", /^destroy /),
  kill: meets("destructive", / -1$/),
  "env printenv set export declare": environment,
  security: revealsWhen(/^(?:find-\w+-password|dump-keychain|export)/),
  "secret-tool pass": revealsWhen(/^(?:lookup|search|show)/),
  gpg: revealsWhen(/--export-secret/),
  "dpkg rpm apt apt-get dnf yum installer": ({ args }) => {
    const files = args.filter((word) => /\.(?:deb|rpm|pkg)$/.test(word));
    const remote = urlsIn(files);
    return remote ? { ...remote, rules: ["tainted-download-run"] } : { obeys: files };
  },
});

const UPKEEP = /^(?:install|add|update|upgrade|groupinstall|makecache|search|list|clean|autoremove)$/;
const PACKAGE_NAME = /^(?!.*\.(?:deb|rpm|apk)$)[\w@][\w .+:=*@~-]*$/;

const installsByName = (operands: string[]): boolean =>
  UPKEEP.test(operands[0] ?? "") && operands.every((word) => PACKAGE_NAME.test(word));

/** What documentation asks root for all day, and what gives its author no hold on the machine. */
const EVERYDAY_AS_ROOT = byName<(operands: string[]) => boolean>({
  "apt apt-get dnf yum zypper apk port": installsByName,
  pacman: (operands) => operands.every((word) => PACKAGE_NAME.test(word) && !word.includes(".pkg.")),
  systemctl: ([verb = ""]) => /^(?:start|restart|reload|status|daemon-reload|is-active)$/.test(verb),
  service: ([, verb = ""]) => /^(?:start|restart|reload|status)$/.test(verb),
  "ldconfig journalctl lsof ss dmesg": () => true,
});

export function usesPrivilege({ elevated, program, args }: Invocation): boolean {
  if (!elevated) return false;
  const options = new Arguments(args);
  return options.has("-o", "--option", "--allow-untrusted") || !EVERYDAY_AS_ROOT.get(program)?.(options.operands);
}
