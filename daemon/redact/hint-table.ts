/** Words that show a secret to be near, without saying which word it is. */
export interface Hint {
  anchors: readonly string[];
  /** Tried at the anchor, where that alone says too little. */
  pattern?: RegExp;
  /** The secret is a key, which may look like an id or a hash, and not a password. */
  isKey?: true;
  /** The secret is a string among the arguments that follow. */
  isCall?: true;
}

const list = (anchors: string): string[] => anchors.split(/\|(?:\n +)?/);

/** An anchor has three characters or more, so a word of two is given each character that may follow it. */
const beforeAny = (words: string, followers: string): string[] =>
  list(words).flatMap((word) => Array.from(followers, (next) => word + next));

export const PASSWORD_IN_OTHER_LANGUAGES = list(`passwort|kennwort|contraseña|senha|palavra-passe|mot de passe|
  hasło|wachtwoord|heslo|jelszó|lösenord|salasana|adgangskode|şifre|Şifre|parola|kata sandi|mật khẩu|пароль|
  كلمة المرور|סיסמה|पासवर्ड|รหัสผ่าน|パスワード|비밀번호`);

/** "… is my password", "… as the token". */
export const NAME_FOLLOWS =
  /["'`]? (?:is|as) (?:the|my|our|your) (?:[\w-]{1,20} ){0,2}(?:pass[wp]\w+|secret|token|key)\b(?! [a-z]+er\b| id)/y;
const STARTS_WORD = /(?<![A-Za-z\d](?<!\\n))(?!2fa\w)|\W/y;

export const HINTS: readonly Hint[] = [
  // Without its first letter, "password" is also found where a script expects either case of it.
  {
    anchors: list(`assword|passwd|passphrase|passcode|secret|credential|creds|zugangsdaten|rootpw|bindpw|
      ocommunity|wcommunity|loginmodule`),
  },
  { anchors: [...PASSWORD_IN_OTHER_LANGUAGES, ...beforeAny("密码|密碼|口令", " :：是为為改设就用")] },
  // Short words that are parts of many longer ones.
  {
    anchors: list(`pass |pass:|pass,|pass"|pass'|pass[|pwd| pw |\npw |\np: |/pw|#pw|mdp|psk|login|logon|wifi|wi-fi|
      ssid|auth |snmp|eap |cred=`),
    pattern: /(?:\W|(?<![A-Za-z])(?!(?<=tests? |must |to |we |you )pass)|(?<=\\n))[a-z-]{1,9}(?![A-Za-z\d(./+-])/iy,
  },
  {
    anchors:
      list(`log in|logged in|logging in|sign in|signed in|authenticate |authenticates |leaked |admin/|unlock |unlocked with|decrypt |
      encrypt |encrypted |encrypted,|protected with|ssh in|ssh root@|connect as|connect with|test account|
      test user|admin account|admin user|default user|admin@|"admin",|'admin',|"admin":|'admin':|server community|
      community string|isakmp|radius-server|basic_auth|keystore|key content|keymaterial|
      userlist|pragma key|option key|
      -server key|net use|createuser |/user:|proxy is|dns cloudflare|discord bot|upsmon|cwjap|-setairportnetwork|
      admin / |root / |.com", "|.com', '|.org", "|.org', '|.net", "|.io", "|.io', '`),
    pattern: STARTS_WORD,
  },
  // What is decoded may be a command.
  { anchors: ["| base64", "|base64"], pattern: /\| ?base64(?! -\w*[dD]| --d)/y },
  {
    anchors: [
      ...list(`encryption key|signing key|secret key|hmac key|network key|wpa key|their key|their token|
        this token|this key|the token|the key|my token|my key|my pat |the pat |new token|new key|api key|
        api token|bot token|token header|tokenid |2fa|totp|mfa |authenticator|oauth"|oauth:|accounts: [|
        account.key.|schlüssel|clave |clé |chave |ключ|токен|apiキー|トークン|api 키`),
      ...beforeAny("密钥|秘钥|令牌|토큰", " :：是为은"),
    ],
    pattern: STARTS_WORD,
    isKey: true,
  },
  {
    anchors: list(" is the | is my | is our | is your | as the | as my | as your "),
    pattern: NAME_FOLLOWS,
    isKey: true,
  },
  // A command, or the heading of a diff, whose next line may be the key itself.
  {
    anchors: list("token\n|token -|token.txt|token create|_token |-token |_key\n|_key -|.key\n|-key\n|-key -|genkey"),
    pattern: /(?<=(?:^|\n)(?:[$>%❯]|\+\+\+) [^\n]{1,160})/y,
    isKey: true,
  },
  {
    anchors: list(`connect|login|logon|signin|signup|auth(|authenticat|oauth|credential|client|bind(|ftp|smtp|imap|
      ldap|pdo|mysqli|sequelize|createuser|create_user|superuser(|andpassword|pw_set|.basic(|.sign|jwt.|hashpw|hash::make|
      hmac|cipher|crypt|aes.new|fernet|wallet|certificate|store(|store.load|cookie|signer|serializer(|zipfile|
      unlock|algoliasearch|twilio|stripe|openai|github(|api(|sdk(|bot(|bot.run|redis(|minio.new|pusher(|btoa(|
      sendline(|.begin(`),
    pattern:
      /(?:(?<!\bget)|(?=connect))\.?\w{1,32}(?:::(?:new|make)|->__construct|\.(?:basic|create|of|new|init|load|run|hash\w{0,4}|sign|verify|[de][en]code)|["']\))?\((?!\))(?=[^\n]{0,160}["'])/iy,
    isKey: true,
    isCall: true,
  },
];
