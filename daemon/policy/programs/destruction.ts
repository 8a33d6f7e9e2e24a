// Commands that destroy what is not a file: volumes, disks, cloud resources and other people's processes.
import { ALWAYS, type Entry, withEffect } from "./rows.ts";

const CONTAINERS = "docker podman nerdctl docker-compose podman-compose";
const PLATFORMS = `vercel netlify fly flyctl heroku wrangler firebase railway render doctl linode-cli hcloud scw vultr-cli oci
  ibmcloud openstack supabase neonctl neon pscale turso atlas eksctl amplify sam copilot eb argocd flux velero databricks`;

export const DESTRUCTION: Entry[] = withEffect("destruction", [
  [CONTAINERS, / volume (?:rm|remove) /],
  [CONTAINERS, / volume prune | (?:down|system prune|system reset)(?= (?:\S+ )*(?:-\w*v\w*|--volumes\S*) )/, "@volume"],
  [
    CONTAINERS,
    /^ (?:container )?rm (?=.*\$\{?__)|^ container prune |^ system (?:reset|prune (?=.*-\w*a))/,
    "@container",
  ],
  [CONTAINERS, /^ (?:stack|service|secret) rm /],
  ["vagrant lando ddev multipass limactl colima virsh lxc incus", / (?:destroy|delete|undefine|purge) /],

  [
    "kubectl oc",
    / (?:delete (?!(?:\S+ )*(?:pods?|po|jobs?)[ /])|delete (?=.*(?:--all|-A)\b)|drain |replace (?=.*--force))/,
  ],
  ["helm helmfile", / (?:uninstall|delete|destroy) /],
  [
    "terraform tofu terragrunt",
    / (?:destroy|state (?:rm|push)|workspace delete|force-unlock) | apply (?=.*-(?:destroy|replace))/,
  ],
  ["pulumi cdk cdktf sst serverless sls", / (?:destroy|down|remove|stack rm) /],
  [
    "aws",
    / (?:s3 (?:rb|rm)|(?:batch-)?(?:delete|terminate|deregister|purge)-(?!message|tags)\S+|schedule-key-deletion) /,
  ],
  ["aws gcloud gsutil azcopy s3cmd", / r?sync (?=.*(?:--delete|-d ))/],
  ["gcloud az gsutil bq azcopy s3cmd mc", / (?:delete|delete-batch|destroy|purge|rm|rb|del|remove) /],
  ["rclone", / (?:purge|delete|deletefile|sync) /],
  [PLATFORMS, /[ :](?:destroy|delete|remove|rm|terminate|down|reset(?<!db reset))[ :]/],
  ["gh glab", / (?:repo (?:delete|archive|transfer)|(?:release|issue|secret|project|codespace) delete) /],
  ["vault", / (?:delete|destroy|secrets disable) /],
  ["restic borg tmutil", / (?:forget|prune|delete\w*) /],
  ["kafka-topics kafka-topics.sh rabbitmqctl nats", / (?:--delete|reset|purge\w*|delete_\w+|stream rm) /],
  ["etcdctl consul", / (?:del|delete) (?=.*-(?:prefix|recurse))/],
  ["stripe", / delete /],

  ["mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mke2fs newfs_apfs", /(?= \/dev\/)/],
  ["mkswap wipefs blkdiscard sgdisk", /(?= \/dev\/)/],
  ["fdisk sfdisk parted gdisk", /^(?!.*(?:-l\b|--list|print))(?=.*\/dev\/)/],
  ["diskutil", / (?:erase|zero|secureErase|partitionDisk|reformat|apfs delete)\w* /i],
  ["zfs zpool btrfs cryptsetup", / (?:destroy|rollback|delete|luksFormat|erase) /],
  ["shutdown reboot halt poweroff userdel deluser lvremove vgremove pvremove", ALWAYS],
  ["systemctl", / (?:poweroff|reboot|halt) /],
  ["crontab", / -r /, "@schedule"],
  ["security gpg", / (?:delete-keychain|--delete-secret\S+) /],
  ["apt apt-get dnf yum", / (?:remove|purge) (?=.*\b(?:python3?|libc6|systemd|openssh-server|linux-image\S*|sudo) )/],

  ["brew pip pip3 gem npm", / (?:uninstall|remove) (?=.*\$\{?__)/],
  ["conda mamba", / (?:env remove|remove (?=.*--all)) ?/],
  ["xcrun defaults", /^ (?:simctl (?:erase|delete) all|delete \S+) $/],

  ["kill", / -1 $/],
  [
    "pkill killall",
    / (?:-u \S+|python[\d.]*|java|ruby|(?:ba|z)?sh|sshd?|tmux|code|(?:google_)?chrome|firefox|postgres|mysqld|docker\w*|\.\*?) $/i,
  ],
]);
