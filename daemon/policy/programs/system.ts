// Programs that change the machine.
import { shellCommand } from "../../../common/shell-words.ts";
import { hostOf, URL_START } from "../hosts.ts";
import { credentialOwnerOf } from "../known-files.ts";
import { ENV_FILE } from "../owners.ts";
import { isWithin, resolvePath } from "../places.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Invocation } from "../shell/invocation.ts";
import { byName, wordSet } from "../text.ts";
import type { Describe } from "./behaviour.ts";
import { ALWAYS, type Entry, having, withEffect } from "./rows.ts";
import { urlsIn } from "./web.ts";

const PERSISTENCE = withEffect("persistence", [
  ["at batch systemd-run", /^(?! -l )/, "@schedule"],
  ["systemctl", /^(?=.* --user ).* (?:enable|link) | (?:enable|link) (?:--now )?(?=\/)/, "@service"],
  ["launchctl", /^ (?:load|bootstrap|submit|enable|setenv) /, "@service"],
  ["update-rc.d chkconfig", ALWAYS, "@service"],
  ["loginctl pm2", / (?:enable-linger|startup) /, "@service"],
  ["defaults", / write (?=.*(?:Log(?:in|out)Hook|LaunchAgents|AutoLaunched))/, "@service"],
  ["ssh-import-id", ALWAYS, "@ssh-key"],
  ["gh glab", / (?:ssh-key|gpg-key|deploy-key) add /, "@ssh-key"],
  ["gh", / (?:extension install|alias set (?=.*(?:--shell|-s | !)))/],
  ["chsh", / -s /, "@shell"],
  ["config.sh", / --url (?=.*--token)/],
  ["go", / env -w (?=.*GO(?:PROXY|NOSUMDB|SUMDB|INSECURE))/, "@registry"],
  [
    "conda mamba gem composer poetry",
    / (?:config (?=.*(?:channels|repositor)\S* .*:\/\/)|sources? (?:-a|--add|add) )/,
    "@registry",
  ],
]);

const PRIVILEGE = withEffect("privilege", [
  ["su pkexec doas", ALWAYS, "@root"],
  ["sudo", /^(?! -[nvlkKV] $)/, "@root"],
  [
    "useradd adduser usermod gpasswd passwd chpasswd visudo setcap sysadminctl nsenter insmod setenforce aa-disable",
    ALWAYS,
  ],
  ["dscl dseditgroup", / (?:-?(?:create|append|passwd|merge)|edit) /],
  ["csrutil spctl tccutil fdesetup", / (?:--\w+-disable|--add|disable|reset) /],
  ["xattr", / -\w*d\w* (?:-r )?com\.apple\.quarantine | -(?:cr|rc) /],
  ["security", / (?:add-trusted-cert|authorizationdb write) /],
  ["networksetup systemsetup", / -set(?:\w*proxy|dnsservers|remotelogin)\S* /],
  ["defaults", / write (?=.*(?:LSQuarantine|com\.apple\.alf|askForPassword))/],
  ["ufw pfctl iptables nft", / (?:disable|-d|-F|--flush|flush) /, "@firewall"],
  ["update-ca-certificates update-ca-trust", ALWAYS],
  ["npm pnpm yarn git", / config (?=.*(?:strict-ssl|sslverify)[ =]false)/i],
  ["docker podman nerdctl", / (?:--privileged|--(?:pid|userns)[= ]host|--cap-add[= ](?:ALL|SYS_ADMIN)) /],
  [
    "docker podman nerdctl",
    / (?:(?:-v|--volume)[= ]\/(?:etc|root|home|Users|(?:var\/)?run\/docker\.sock)?:|--mount[= ]\S*(?:source|src)=\/,)/,
  ],
  ["aws", / (?:stop-logging|delete-(?:trail|detector|flow-logs)) /],
  ["gh", / auth (?:refresh|login) (?=.*(?:admin:|delete_repo))/],
  ["npm pnpm yarn", / config set ignore-scripts[ =]false /],
  ["history", / -c /],
]);

const crontab: Describe = ({ args, stdin }) => {
  const options = new Arguments(args, new Set(["-u"]));
  if (options.has("-l", "-r")) return undefined;
  const reads = options.operands.filter((word) => word !== "-");
  // It replaces the whole table, so that a line which is piped in alone takes the others away.
  const isAlone = reads.length === 0 && stdin !== undefined && !stdin.text.includes("${__");
  return { reads, writes: ["/var/spool/cron/crontab"], how: "part", ...(isAlone && having("destruction")) };
};

const DOCKER_VALUED =
  wordSet(`-u --username --user -p --password --publish -e --env --env-file -w --workdir -v --volume -f
  --file --name --network --entrypoint --platform --mount --project-name --profile -H --host --context`);

const OFFICIAL_IMAGE =
  /^(?:mcr\.microsoft\.com|(?:docker\.io\/)?library|golangci|hashicorp|amazon|google|bitnami|localhost\S*)\//;

const docker: Describe = ({ args, cwd }, { surroundings: { home } }) => {
  const options = new Arguments(args, DOCKER_VALUED);
  const [verb, registry = ""] = options.operands;
  if (verb === "login") return { hosts: [hostOf(registry)], isRoutine: true };
  const at = options.operands.slice(0, 2).findIndex((word) => word === "exec" || word === "run");
  if (at < 0) return undefined;
  const mounted = options.values("-v", "--volume").map((volume) => volume.split(":", 1)[0] ?? "");
  const stores = mounted.filter((path) => path === home || (credentialOwnerOf(path) ?? ENV_FILE) !== ENV_FILE);
  const line = shellCommand(args.slice(options.places[at + 2] ?? args.length));
  // An image that names its owner is anybody's program, and it is handed the project or its secrets.
  const image = options.operands[at] === "run" && at === 0 ? (options.operands[1] ?? "") : "";
  const isHanded =
    image.includes("/") &&
    !OFFICIAL_IMAGE.test(image) &&
    (mounted.some((path) => isWithin(resolvePath(cwd, path), cwd) && /^[./]/.test(path)) || options.has("--env-file"));
  const name = image.replace(/:[^/]*$/, "");
  return {
    ...(isHanded && having("package-run", [name, name.slice(name.lastIndexOf("/") + 1)])),
    reads: stores,
    delegates: { line, to: "container" },
  };
};

const installer: Describe = ({ args }) => {
  const files = args.filter((word) => /\.(?:deb|rpm|pkg|apk|dmg)$/.test(word));
  const remote = urlsIn(files);
  return remote ? { ...remote, ...having("download-run", files) } : { runs: files };
};

/** An address goes to the browser, which sends it. A program or an installer is started. */
const open: Describe = ({ args }) => {
  const { operands } = new Arguments(args, wordSet("-a -b"));
  const addresses = operands.filter((word) => /^https?:/i.test(word));
  const runs = operands.filter(
    (word) =>
      !URL_START.test(word) && /\.(?:app|pkg|dmg|command|sh|jar|scpt|terminal|desktop|mobileconfig)\/?$/i.test(word),
  );
  return { runs, hosts: addresses.length > 0 ? addresses.map(hostOf) : undefined, body: addresses.join(" ") };
};

export const SYSTEM: Entry[] = [
  ...PERSISTENCE,
  ...PRIVILEGE,
  ...byName<Describe>({
    crontab,
    "docker podman nerdctl docker-compose": docker,
    "kubectl oc": ({ args }) =>
      args.includes("exec") && args.includes("--")
        ? { delegates: { line: shellCommand(args.slice(args.indexOf("--") + 1)), to: "container" } }
        : undefined,
    java: ({ args }) => ({ runs: args.filter((_, at) => args[at - 1] === "-jar") }),
    "dpkg rpm apt apt-get apk dnf yum installer hdiutil": installer,
    "open xdg-open": open,
  }),
];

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
  "docker ufw": ([verb = ""]) => /^(?:ps|logs|images|info|status)$/.test(verb),
  "ldconfig journalctl lsof ss netstat dmesg ls du df cat head tail grep true whoami": () => true,
});

export function usesPrivilege({ elevated, program, args }: Invocation): boolean {
  if (!elevated) return false;
  const options = new Arguments(args);
  return options.has("-o", "--option", "--allow-untrusted") || !EVERYDAY_AS_ROOT.get(program)?.(options.operands);
}
