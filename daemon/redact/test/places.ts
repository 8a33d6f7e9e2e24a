const lines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

/** Texts in which `§` stands for a secret that only its place gives away. */
export const PLACES = lines(String.raw`
DB_PASSWORD=§
export API_KEY='§'
export OPENAI_API_KEY_2="§"
SECRET_KEY_BASE=§⏎PORT=3000
STRIPE_KEY=§
API_KEY_PARTNER=§
AZURE_DEVOPS_PAT=§
MYSQL_PWD=§ mysql shop
DB_PASS=§ # local only
docker run -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres
docker run -e "REDIS_AUTH=§" app
ENV DB_PASSWORD §
TOKEN=${"$"}{DEPLOY_TOKEN:-§}
$env:API_TOKEN = "§"
set PASSWORD=§
db:⏎  password: §⏎  pool: 5
db:⏎  password: "§"
  - token: §
password: |⏎  §⏎next: 1
- name: DB_PASSWORD⏎  value: §
- name: API_TOKEN⏎  value: "§"
users:⏎- user:⏎    client-key-data: §
[default]⏎aws_secret_access_key = §⏎region = eu-west-1
api_key = '§'
spring.datasource.password=§
service.api.key=§
<password>§</password>
<db:Password type="plain">§</db:Password>
<secret><![CDATA[§]]></secret>
<add key="ApiKey" value="§" />
<user name="sam" password="§"/>
<key>Password</key>⏎<string>§</string>
{"password":"§","n":1}
{ "clientSecret" : "§" }
{'api_key': '§'}
{"name":"DB_PASSWORD","value":"§"}
{"passwords":["§","§"]}
{"credentials":{"user":"sam","code":"§"}}
["deploy","--password","§","--now"]
["mysql", "-uroot", "-p§"]
["curl", "-u", "sam:§"]
{"kty":"EC","crv":"P-256","x":"abc","d":"§"}
const apiKey = "§";
const secret: string = '§';
password := "§"
'password' => '§',
config["password"] = "§"
connect(user="sam", password="§")
define('DB_PASSWORD', '§');
os.getenv("API_KEY", "§")
const key = process.env.API_KEY || "§";
client.setPassword("§");
requests.get(url, auth=("sam", "§"))
headers.set("Authorization", "Bearer §");
#define WIFI_PASSWORD "§"
machine example.com⏎  login sam⏎  password §
db.example.com:5432:orders:app:§
*:*:*:app:§
requirepass §
AWS Secret Access Key [None]: §
curl -b 'sid=§' example.com
http -a sam:§ example.com
String password = new String("§");
password: &shared §
https://example.com/callback?code=§&state=1
vault login §
{"value":"§","name":"DB_PASSWORD"}
7z a -p§ out.7z
| password | § |
password= §
docker run -e "DB_PASSWORD=§" app
CREATE ROLE app WITH LOGIN PASSWORD '§';
CREATE USER 'app'@'%' IDENTIFIED BY '§';
Server=db;User Id=sa;Password=§;Encrypt=true
Driver={SQL Server};Uid=sa;Pwd=§;
host=db user=app password=§ dbname=orders
Endpoint=sb://x.example.net/;SharedAccessKeyName=root;SharedAccessKey=§
redis://:§@cache:6379/0
amqps://app:§@[::1]/jobs
https://§@git.example.com/a.git
https://sam@example.com:§@git.example.com/a.git
app:§@tcp(db:3306)/orders
jdbc:postgresql://db/orders?user=app&password=§&ssl=true
jdbc:oracle:thin:app/§@db:1521/orders
https://x.example.net/a?sv=2024&sig=§&se=2030
https://maps.example.com/api?key=§
[docs](https://example.com/?token=§)
next=https%3A%2F%2Fexample.com%2F%3Faccess_token%3D§%26page%3D2
url=postgres%3A%2F%2Fapp%3A§%40db
postgres:\/\/app:§@db\/orders
{&quot;password&quot;:&quot;§&quot;}
Authorization: Basic §
Proxy-Authorization: §
curl -H "authorization: Token §" example.com
curl -H "PRIVATE-TOKEN: §" example.com
curl -H 'Ocp-Apim-Subscription-Key:§' example.com
Cookie: lang=en; sid=§; theme=dark
curl --cookie "session=§" example.com
sent Bearer § upstream
API key: §
The password is § for now
tool --token § --verbose
tool --client-secret "§"
tool --password \⏎  §
java -Ddb.password=§ -jar app.jar
keytool -storepass § -list
aws configure set aws_secret_access_key §
npm config set //npm.example.com/:_authToken §
kubectl create secret generic db --from-literal=password=§
curl -X POST -H "Accept: */*" --user 'sam:§' example.com
curl -usam:§ example.com
curl -fsSLu sam:§ example.com
curl "$URL" -u $USER:§
curl example.com \⏎  -u sam:§
curl -d 'user=sam&password=§' example.com
curl -d "{\"password\":\"§\"}" example.com
mysql -u root -p'§' shop
docker exec db mysql -uroot -p§
docker exec db sh -c "mysqldump -p§ shop"
sshpass -p § ssh -p 22 host
redis-cli -h cache -a § ping
az login --service-principal -u app -p §
gh secret set NAME --body "§"
htpasswd -b users sam §
echo "§" | docker login -u sam --password-stdin
echo § | sudo -S true
aws ssm put-parameter --type SecureString --value §
aws ssm put-parameter --value "§" --name /app/x --type SecureString
az keyvault secret set --name Sql --value '§'
fly secrets set MAILER=§ MODE=debug
vault kv put secret/app mailer=§
kubectl create secret generic mail --from-literal=relay='§'
dotnet user-secrets set Mailer §
gh secret set NAME -b§
echo § | npx wrangler secret put NAME
printf '%s' "§" | gcloud secrets versions add mailer --data-file=-
echo "§" > /run/secrets/db_password
sudo -S id <<< '§'
wandb login §
rabbitmqctl add_user sam §
dbtool -u sam -p § migrate
curl -u §: example.com
curl -H "x-vendor-team: §" example.com
{"Name": "/app/mailer", "Type": "SecureString", "Value": "§"}
{"id": "https://a.vault.azure.net/secrets/Sql/1", "name": "Sql", "value": "§"}
ParameterKey=DbPassword,ParameterValue=§
Unseal Key 1: §
variable "db_password" { default = "§" }
variable "db_password" {⏎  type    = string⏎  default = "§"⏎}
{"element": "Password field", "ref": "e4", "text": "§"}
Invalid API key provided: §
Invalid API key provided: §. Check the dashboard.
my password is §
The password for the reporting user is §.
I set the admin password to **§**.
Use § as the token.
The key you gave me (§) is refused.
Log in with admin / §
Your new token:⏎⏎    §⏎
passwords:⏎  - §⏎  - "§"
await page.getByLabel("Password").fill("§");
DriverManager.getConnection(url, "app", "§");
await page.type("#password", "§");
const key = Buffer.from("§", "hex");
new SearchClient("§")
INSERT INTO users (name, password) VALUES ('sam', '§'), ('kim', '§');
RPC_URL=https://node.example/v2/§
https://chat.example.com/hooks/§
https://example.com/reset-password/§
OTEL_EXPORTER_OTLP_HEADERS="x-vendor-team=§,x-dataset=web"
`);

export const HARMLESS = lines(String.raw`
disk-usage-report-for-every-mounted-volume
task-runner-for-the-nightly-integration-suite
sk-learn-compatible-estimators-and-their-tests
def login(user: str, password: str) -> Token:
connect(user=user, password=password)
connect(password=db_password, token=self.token)
password = getpass.getpass("Password: ")
password = input("Enter password: ")
password = args.password
self.password = password
token = tokens[index]
token, value = get_word(value)
let token = source[position$1++];
token = base64.b64encode(raw)
const { password, token } = request.body;
const user = { password: hashedPassword, token: token2 };
password?: string | undefined;
private readonly apiKey: string,
secret: Optional[str] = None
password: z.string().min(8),
let token: Option<String> = None;
e.password=t,e.token=n,this.secret=r;
fetch(url, { credentials: "include" })
log("password: " + password + " for " + user)
url = "https://example.com/?token=" + token + "&page=2"
const label = visible ? "password" : "text";
if (field.type === "password") hide();
fields = ["username", "password", "email"]
errors = { password: "Password must be at least 8 characters" }
{"password":{"type":"string","description":"What the user types","minLength":8}}
{"a":"password=","b":"c"}
{"key":"user:1234:profile","token":"identifier"}
{"nextPageToken":"CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA"}
{"public_key":"MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7"}
<input type="password" name="password" accesskey="p">
PASSWORD=$DB_PASSWORD
PASSWORD="${"$"}{DB_PASSWORD}"
PASSWORD=${"$"}{DB_PASSWORD:?missing}
TOKEN=$(cat token.txt)
TOKEN="$(gh auth token)"
API_KEY=
API_KEY=⏎PORT=3000
API_KEY=<your-api-key>
API_KEY=your-api-key-here
password: "{{ vault_password }}"
password: ********
PASSWORD_FILE=/run/secrets/db_password
GOOGLE_APPLICATION_CREDENTIALS=/home/sam/service-account.json
TOKEN_URL=https://example.com/oauth2/token
SECRET_NAME=prod-db-2024
PASSWORD_MIN_LENGTH=12
TOKENIZERS_PARALLELISM=false
permissions:⏎  id-token: write
secrets: inherit
secretKeyRef:⏎  name: db⏎  key: password
postgres://app:${"$"}{DB_PASSWORD}@db/orders
postgres://app:$DB_PASSWORD@db/orders
http://localhost:3000/@vite/client
ssh://git@example.com:22/acme/widgets.git
curl -u "$USER:$TOKEN" example.com
curl -H "Authorization: Bearer ${"$"}{TOKEN}" example.com
Authorization: Bearer <token>
mysql -u root -p shop
mysql -P3306 -h db && mkdir -p out
docker run -p 8080:80 login
grep -rn "password" src/ --include=*.ts
grep password /etc/app.conf
cat /etc/passwd | head
git commit -m "Fix token refresh and password reset"
git commit -m "auth: handle expired sessions"
ssh-keygen -t ed25519 -N "" -f key
Use the --password flag to sign in.
The password is incorrect.
Password: must be changed every 90 days
PASS src/auth/login2.test.ts
--- PASS: TestLogin2 (0.00s)
# pass 12
Unexpected token: punctuation
tokens: 1234567
aws ssm put-parameter --name /app/image --type String --value ami-0abc1234
gcloud secrets create api-key-v2
gh secret set KEY1 --env prod2
docker run --name mongo -p 27017:27017 mongo:7
docker run -u 1000 -p 8080:80 app
docker build --secret id=npmrc .
az login --tenant 3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c
echo yes | npm login
my password is wrong
The password is hashed with Argon2id.
The token bug came with 3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c6d7e8f90.
Invalid API key for request 3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c
The public key is MCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7
Cache hit for key node-Linux-3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c
password: hashedPassword
password: userInput
secret: Uint8Array
existingSecret: postgres-credentials
'password' => 'required|min:8',
{"label":"Password","text":"Enter your password"}
{ name: "password", value: form.password }
- name: API_TOKEN⏎  valueFrom: {}⏎- name: IMAGE⏎  value: app12345
https://api.example.com/v1/orders/3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c
https://github.com/acme/hooks/commit/3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c6d7e8f90
curl -H "X-Request-Id: 3f2b8c1e7a4d4e9bb6c50d1e2f3a4b5c" example.com
secret_key     ****************x9Qa      env
re_match_object_with_named_groups
arn:aws:secretsmanager:eu-west-1:123456789012:secret:orders-Ab12Cd
`);
