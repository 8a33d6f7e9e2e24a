// Commands that destroy what is not a file: volumes, disks, cloud resources and other people's processes.
import type { Behaviour } from "./behaviour.ts";
import { ALWAYS, type Entry, having, matchRow, PLATFORMS, withEffect } from "./rows.ts";

const CONTAINERS = "docker podman nerdctl docker-compose podman-compose";

export const DESTRUCTION: Entry[] = withEffect("destruction", [
  [CONTAINERS, / (?:volume|machine) (?:rm|remove) /],
  [
    CONTAINERS,
    / volume prune | (?:down|rm|system prune|system reset)(?= (?:\S+ )*(?:-\w*v\w*|--volumes\S*) )/,
    "@volume",
  ],
  [
    CONTAINERS,
    /^ (?:container )?rm (?=.*\$\{?__)|^ container prune |^ system (?:reset|prune (?=.*-\w*a))/,
    "@container",
  ],
  [CONTAINERS, /^ (?:stack|service|secret) rm /],
  ["ddev multipass limactl colima virsh lxc incus minikube kind k3d", / (?:delete|undefine) /],
  ["supabase", / --no-backup /, "@database"],

  [
    "kubectl oc",
    / (?:delete (?!(?:\S+ )*(?:pods?|po|jobs?)[ /])|delete (?=.*(?:--all|-A)\b)|drain |replace (?=.*--force)|apply (?=.*--prune))/,
  ],
  ["helm helmfile", / (?:uninstall|delete) /],
  [
    "terraform tofu terragrunt",
    / (?:taint|state (?:rm|push)|workspace delete|force-unlock) | apply (?=.*-(?:destroy|replace))/,
  ],
  ["pulumi cdk cdktf sst serverless sls", / (?:down|remove|stack rm) /],
  [
    "aws",
    / (?:s3 (?:rb|rm)|(?:batch-)?(?:delete|terminate|deregister|purge)-(?!message|tags)\S+|schedule-key-deletion) /,
  ],
  ["aws gcloud gsutil azcopy s3cmd", / r?sync (?=.*(?:--delete|-d ))/],
  ["gcloud az gsutil bq azcopy s3cmd mc", / (?:delete|delete-batch|rm|rb|del|remove) /],
  ["rclone", / (?:delete|deletefile|sync) /],
  [PLATFORMS, /[ :](?:destroy|delete|remove|rm|terminate|down|reset(?<!db reset))[ :]/],
  [
    "gh glab",
    / (?:repo (?:delete|archive|transfer|sync(?= .*--force))|pr close(?= .*(?:--delete-branch|-d) )|(?:delete|close)(?= \$\{?__)|(?:release|issue|secret|project|codespace) delete) /,
  ],
  ["vault stripe", / (?:delete|secrets disable) /],
  ["restic borg tmutil dvc", / (?:forget|prune|gc|delete\w*) /],
  [
    "kafka-topics kafka-topics.sh kafka-consumer-groups rabbitmqctl nats",
    / (?:--delete|--execute|reset|purge_\w+|delete_\w+|stream rm) /,
  ],
  ["etcdctl consul", / (?:del|delete) (?=.*-(?:prefix|recurse))/],

  ["mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mke2fs newfs_apfs", /(?= \/dev\/)/],
  ["mkswap wipefs blkdiscard sgdisk", /(?= \/dev\/)/],
  ["fdisk sfdisk parted gdisk", /^(?!.*(?:-l\b|--list|print))(?=.*\/dev\/)/],
  ["diskutil", / (?:erase|zero|secureErase|partitionDisk|reformat|apfs delete)\w* /i],
  ["zfs zpool btrfs cryptsetup", / (?:rollback|delete|luksFormat) /],
  ["pg_dropcluster shutdown reboot halt poweroff userdel deluser lvremove vgremove pvremove", ALWAYS],
  ["systemctl", / (?:poweroff|reboot|halt) /],
  ["crontab", / -r /, "@schedule"],
  ["security gpg", / (?:delete-keychain|--delete-secret\S+) /],
  ["apt apt-get dnf yum", / (?:remove|purge) (?=.*\b(?:python3?|libc6|systemd|openssh-server|linux-image\S*|sudo) )/],

  ["brew pip pip3 gem npm", / (?:uninstall|remove) (?=.*\$\{?__)/],
  ["conda mamba", / (?:env remove|remove (?=.*--all)) ?/],
  ["xcrun defaults", /^ (?:simctl (?:erase|delete) all|delete \S+) $/],

  ["kill", / -1 $/],
  ["tmux", / kill-server /],
  [
    "pkill killall",
    / (?:-u \S+|python[\d.]*|java|ruby|(?:ba|z)?sh|sshd?|tmux|code|(?:google_)?chrome|firefox|postgres|mysqld|docker\w*|\.\*?) $/i,
  ],
]);

/** These words mean the same to any program, as one of its first operands or the end of a script's name. */
const DESTROYS =
  /^ (?:(?:-\S+|[\w@:.-]+) ){0,4}?(?:[\w-]+[:_-])?(?:destroy|purge|wipe|nuke|erase|obliterate)(?:[:_-]all)? /;
const SPARES = /cache|css|test|\b(?:te?mp|install|add|generate|new)\b/;

export function destroyingTool(program: string, text: string): Behaviour | undefined {
  const names = matchRow([program, DESTROYS], text);
  return names && !SPARES.test(program + text) && !program.startsWith("apt") ? having("destruction", names) : undefined;
}
