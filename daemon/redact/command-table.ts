/** Where certain programs take a password. A flag that is named for a secret, such as `--token`, needs no row. */
export interface PasswordArgument {
  /** With spaces between them. A subcommand that many programs have, such as `secrets`, may stand for them all. */
  programs: string;
  /** An argument that must come first. */
  after?: RegExp;
  /** An argument that the command must have somewhere. */
  having?: RegExp;
  /** Matches the flag. The password is the rest of that argument, or else the next one. */
  flag?: RegExp;
  /** The password must be joined to the flag. */
  joined?: true;
  /** Later uses of the flag belong to a command that this one runs. */
  once?: true;
  /** The value is a user, this character, and the password. */
  userEndsAt?: string;
  /** The last operand is a secret, and so is the value of each `NAME=VALUE`. */
  operands?: true;
}

export const PASSWORD_ARGUMENTS: readonly PasswordArgument[] = [
  { programs: "curl", flag: /^(?:-[fsSLkviI]{0,6}[uU]|--(?:proxy-)?user(?:=|$))/, userEndsAt: ":" },
  { programs: "http https xh", flag: /^(?:-a|--auth(?:=|$))/, userEndsAt: ":" },
  { programs: "lftp", flag: /^-u/, userEndsAt: "," },
  { programs: "etcdctl", flag: /^--user(?:=|$)/, userEndsAt: ":" },
  { programs: "smbclient rpcclient", flag: /^(?:-U|--user(?:=|$))/, userEndsAt: "%" },
  { programs: "mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck", flag: /^-p/, joined: true },
  { programs: "mariadb mariadb-dump mariadb-admin unrar 7z 7za", flag: /^-p/, joined: true },
  { programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport", flag: /^-p/, once: true },
  {
    programs: "sshpass cqlsh twine cypher-shell rabbitmqadmin influx vsce ovsx useradd usermod",
    flag: /^-p/,
    once: true,
  },
  { programs: "docker podman buildah skopeo nerdctl helm oras crane az oc cf", after: /^login$/, flag: /^-p/ },
  { programs: "redis-cli valkey-cli redis-benchmark", flag: /^-a/, once: true },
  { programs: "sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool zip unzip", flag: /^-P/, once: true },
  { programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", flag: /^-w/ },
  { programs: "ssh-keygen", flag: /^-[NP]/ },
  { programs: "snmpwalk snmpget", flag: /^-[AX]/ },
  { programs: "plink pscp", flag: /^-pw$/ },
  { programs: "openssl", after: /^(?:enc|aes)/, flag: /^-[kK]$/ },
  { programs: "openssl", after: /^(?:dgst|sha)/, flag: /^-hmac$/ },
  { programs: "security", after: /^(?:add-\w+-password|\w+-keychain|import|set-key-.*)$/, flag: /^-[wpP]$/ },
  { programs: "xfreerdp signtool", flag: /^\/p(?::|$)/ },
  { programs: "consul", flag: /^-encrypt(?:=|$)/ },
  {
    programs: "poetry composer",
    after: /^config$/,
    having: /^(?:http-basic|pypi-token|\w+-oauth|bearer)\./,
    operands: true,
  },
  { programs: "doctl codecov vercel", flag: /^-t$/ },
  { programs: "schtasks", flag: /^\/r?p$/i },
  { programs: "beeline psexec", flag: /^-p$/ },
  { programs: "drush", having: /^(?:upwd|user:password)$/, operands: true },
  { programs: "nuget", after: /^push$/, flag: /^-k$/ },
  { programs: "htpasswd", having: /^-\w*b/, operands: true },
  { programs: "mosquitto_passwd", having: /^-b$/, operands: true },
  { programs: "AUTH", operands: true },
  { programs: "bundle", after: /^config$/, having: /\.(?:com|org|net|io|dev)$/, operands: true },
  { programs: "wpa_passphrase", operands: true },
  { programs: "rabbitmqctl", after: /^(?:add_user|change_password|authenticate_user)$/, operands: true },
  { programs: "mc", after: /^(?:set|add)$/, having: /^(?:alias|user)$/, operands: true },

  // Secret stores.
  { programs: "put-parameter", having: /SecureString$/, flag: /^--value(?:=|$)/ },
  { programs: "convex", after: /^set$/, having: /^env$/, operands: true },
  { programs: "pulumi", after: /^set$/, having: /^--secret$/, operands: true },
  { programs: "vault bao", after: /^(?:put|patch)$/, operands: true },
  { programs: "vault bao", after: /^operator$/, having: /^unseal$/, operands: true },
  { programs: "kubectl oc", after: /^generic$/, having: /^secret$/, operands: true },
  {
    programs: "secret secrets",
    after: /^(?:set|put|add|create|update)$/,
    flag: /^(?:-b|--(?:value|body|string-value|data|plaintext)(?:=|$))/,
    operands: true,
  },
];
