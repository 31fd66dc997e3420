import { lines } from "./forms.ts";

export const SECRET_FORMS = {
  "messages, in several languages": lines`
the root password on that box is «maple2021», so take care
my wifi password's «maple2021»
you can use «maple2021» as the password
login: ann@example.com / «maple2021»
creds are ann:«maple2021»
my key is ¤
Your API key⏎⏎    ¤
DB_PASSWORD → «maple2021»
db_password (sensitive): «maple2021»
das Passwort ist «maple2021»
DB_SENHA=«maple2021»
contraseña: «maple2021»
数据库的密码是«maple2021»，请连接
账号ann 密码«maple2021»
パスワード：«maple2021»
пароль: «maple2021»
API Key：¤
`,
  "arguments and columns that only their position marks": lines`
mysqli_connect("localhost", "ann", "«maple2021»", "shop");
new PDO("mysql:host=db", $user, '«maple2021»');
DriverManager.getConnection(url, "ann", "«maple2021»");
WiFi.begin("Home", "«maple2021»");
jwt.sign({ id: 1, role }, "«maple2021»")
createHmac("sha256", "¤")
new ethers.Wallet("«0x¤¤»")
accounts: ["«0x¤¤»"]
Client("AC12", "¤")
bcrypt.hashSync("«maple2021»", 10)
signInWithEmailAndPassword(auth, "ann@example.com", "«maple2021»")
AzureKeyCredential("¤")
await page.getByLabel('Password').fill('«maple2021»');
{"element":"Password textbox","ref":"e12","text":"«maple2021»"}
{"Name":"/app/db","Type":"SecureString","Value":"«maple2021»"}
SET PASSWORD FOR 'ann'@'localhost' = '«maple2021»';
ALTER USER ann IDENTIFIED BY «maple2021»;
INSERT INTO users (id, password, note) VALUES (1, '«maple2021»', 'a, b'), (now(), '«birch2022»', 'c');
~ password = "«maple2021»" -> "«birch2022»"
password: !!str «maple2021»
DB_PASSWORD_READONLY=«maple2021»
`,
  "commands that store or pass a secret": lines`
echo "¤" | vercel env add API_KEY production
printf '%s' '¤' | wrangler secret put API_KEY
echo -n ¤ | gcloud secrets versions add billing
gh secret set BILLING <<< "¤"
echo ¤ > ~/.config/app/token
sudo -S apt update <<< "«maple2021»"
aws ssm put-parameter --name /app/db --value «maple2021» --type SecureString
az keyvault secret set --name db --value «maple2021»
security add-generic-password -a ann -s shop -w «maple2021»
openssl enc -aes-256-cbc -k «maple2021» -in a
xfreerdp /u:ann /p:«maple2021» /v:host
net use Z: /user:ann «maple2021»
lftp -u ann,«maple2021» ftp.example.com
mc alias set local http://localhost:9000 ann «maple2021»
snmpwalk -v2c -c «maple2021» switch
username ann password 0 «maple2021»
vault operator unseal §
`,
  "addresses that are keys, and more vendors": lines`
https://mainnet.infura.io/v3/¤
https://eth-mainnet.g.alchemy.com/v2/§
https://example.com/webhookb2/a/IncomingWebhook/¤/b
https://example.com/callback?code=«q7Zk2Xw9Lm4Rt6VbN3pQ8sT1»&state=x
ann:«maple2021»@db.example.com:5432/shop
¤-us21
«nvapi-§»
«xkeysib-¤-§»
«re_Ab3dEf9h_§»
«key-¤»
«patAb3dEf9hJk2mN5.¤¤»
«Ab18Q~§.x~y»
«MTAxMjM0NTY3ODkwMTIzNDU2.Ab3dEf.§»
«eyJhIjoi§§§»
`,
  "env files and shells": lines`
DB_PASSWORD=§
DB_PASSWORD=«sunshine»
DB_PASS=¶
DB_PASSWORD=«Blue.Horse51»
DB_PASSWORD=«blue.horse»
DB_PASSWORD=«xK3.vP9mQ2»
DB_PASSWORD=«k9X(2mPq7z)»
DB_PASSWORD=«Tr0ub[4dor]»
DB_PASSWORD=«xK3<vP9mQ2»
DB_PASSWORD=«xK3{vP9mQ2»
db.password=«john.doe99»
docker run -e DB_PASSWORD=«Tr0ub[4dor]» -e SMTP_PASS=«Summer.2024» app
A_TOKEN=«SUPERSECRET» B_TOKEN=«TOPSECRET» go run x
PGPASSWORD=«postgres» psql shop
DB_PASSWORD=«marigolds» shopctl serve
NODE_ENV=prod DB_PASSWORD=«marigolds» shopctl restock everything
DB_PASSWORD=«correct horse battery»
setx API_TOKEN "¶"
POSTGRES_PASSWORD=«postgres» docker compose up
JWT_SECRET=«my-super-secret-key»
MISTRAL_API_KEY="§"
export CLOUDFLARE_API_TOKEN='§' # rotated in May
DATADOG_KEY=¤
API_KEY_BILLING=§
GITHUB_TOKEN_2=¤
SECRET_KEY_BASE=«¤¤¤¤¤¤¤¤»
SECRET_KEY='«django-insecure-a(b)c#d$e%f^g&h*i9=k+l_m@n!o7»'
APP_KEY=«base64:§+/=»
MYSQL_PWD=¶ mysql app
SMTP_PASS=«qwnb rtlk zxpo mnvd»
MNEMONIC="«zebra lunar cabin orbit maple tiger»"
set API_TOKEN=§
$env:OPENAI_API_KEY = "§"
declare -x NPM_TOKEN="§"
set -gx API_TOKEN §
ENV API_TOKEN §
TOKEN=\${TOKEN:-§}
A=1 PASSWORD=§; run
PASSWORD=§&&run
API_TOKEN ?= §
//registry.example.com/:_authToken=§
docker run -e DB_PASSWORD=¶ -e DEBUG=1 app
Environment="API_KEY=§"
`,
  "what tools print around a line": lines`
     3→API_TOKEN=§
    12⇥password: ¶
-API_TOKEN=§⏎+API_TOKEN=§
config/prod.env:7:API_TOKEN=§
␛[01;31m␛[KAPI_TOKEN␛[m␛[K=§
␛[34;1m"password"␛[0m: ␛[0;32m"§"␛[0m,
␛]8;;https://example.com/?token=§&a=1␛\link␛]8;;␛\ here
API_TOKEN␛]8;;␛\=§
| API_KEY | § |
│ client_secret │ § │
token                §
**Password:** \`¶\`
API key: §
The password is ¶.
Use the token \`§\` for now
level=info msg=login password=¶ user=ann
`,
  YAML: lines`
password: «sunshine»
password: «GreenTurtleMoon»
password: «superSecret1»
password: "«newPassword2»"
DB_PASSWORD=«newPassword2»
t.Setenv("DB_PASSWORD", "«sunshine»")
os.environ.get("DB_PASSWORD", "«sunshine»")
process.env.DB_PASSWORD ?? "«sunshine»"
"password": "«minhasenha»"
ADMIN_PASSWORD = "«adminpassword»"
expected 2 requests, got [Basic «YW5uOm1hcGxlMjE=»]
The password is «newPassword2»
"token": "«dev-token-100»"
API_TOKEN=«shop.deploy.24»
  password: «green_turtle_moon» # staging
password: «Blue.Horse51»
  client-key-data: «§§§§§§§§==»
user:⏎  token: §
api_key: '§'
password: |⏎  ¶⏎host: db
secret: >-⏎  §⏎  §⏎name: x
token:⏎  §
api_keys:⏎  - §⏎  - §⏎port: 1
- name: DB_PASSWORD⏎  value: ¶
   7→- name: API_TOKEN⏎   8→  value: "§"
+  - name: API_TOKEN⏎+    value: §
kind: Secret⏎metadata:⏎  name: db⏎data:⏎  dsn: «§==»⏎  ca: §⏎type: Opaque
data:⏎  anything: §⏎kind: Secret
passphrase: «correct horse battery staple»
{ user: ann, password: ¶, port: 1 }
`,
  "JSON, XML and settings": lines`
{"Credentials": {"SecretAccessKey": "§", "SessionToken": "§"}}
{"auths":{"registry.example.com":{"auth":"«§=»"}}}
{"password":"«x y\"z 77»","user":"ann"}
{"name":"API_TOKEN","value":"§"}
{"apiKeys": ["§", "§"]}
{'client_secret': '§'}
<password>¶</password>
<wsse:Password Type="text">¶</wsse:Password>
<token>⏎  §⏎</token>
<secret><![CDATA[§]]></secret>
<add key="ApiKey" value="§" />
<property name="db.password">¶</property>
<key>API_KEY</key>⏎<string>§</string>
<user name="ann" password="¶"/>
spring.datasource.password=¶
aws_secret_access_key = «§/+abcDEF»
PrivateKey = «§=»
requirepass ¶
password = «Blue.Horse51»
user,password⏎ann,«sunshine»⏎bob,"«a,b 7»"
id;api_key;note⏎1;§;first⏎2;;none⏎3;§;last
     1→password,user⏎     2→¶,ann
| user | password |⏎|---|---|⏎| ann | ¶ |
variable "db_password" {⏎  type = string⏎  default = "¶"⏎}
machine api.example.com login ci password «sunshine»
machine example.com⏎  login ci⏎  password §
machine example.com⏎login ci⏎password «sunshine»⏎
db.example.com:5432:app:ann:¶
*:*:*:postgres:«sunshine»
`,
  code: lines`
const apiKey = "§";
const apiKey: string = '§';
token := "§"
var password string = "¶"
const TOKEN: &str = "§";
SECRET = b"§"
secret := []byte("§")
'password' => '¶',
headers["Authorization"] = "Bearer §"
headers["Authorization"] = "Bearer " + "¤"
req.Header.Set("X-Api-Key", "§")
define('DB_PASSWORD', '¶');
connect(user="ann", password="«sunshine»")
process.env.API_KEY || "§"
os.getenv("API_KEY", "§")
client.setPassword("¶")
if (password === "¶") {
#define API_KEY "§"
const token =⏎  "§";
requests.get(url, auth=("ann", "¶"))
CREATE USER ann IDENTIFIED BY '«sunshine»';
ALTER ROLE ann WITH PASSWORD '¶';
`,
  "headers and cookies": lines`
Authorization: Bearer §
Authorization: Bearer «12|§»
Authorization: Basic «YW5uOmh1bnRlcjI=»
Authorization: §
curl -H "Authorization:token ¤" example.com
Proxy-Authorization: Basic §
PRIVATE-TOKEN: §
Ocp-Apim-Subscription-Key: ¤
Cookie: theme=dark; sessionid=§; csrftoken=§
< set-cookie: connect.sid=«s%3A§.§»; Path=/; HttpOnly
sent Bearer § to the server
`,
  "URLs and connection strings": lines`
postgres://app:§@db:5432/app
redis://:«sunshine»@cache:6379
amqp://app:«§/x#y@z»@mq:5672
https://¤@git.example.com/a/b.git
https://example.com/me?access_token=§&page=2
[![ci](https://example.com/b.svg?token=§)](https://example.com/a)
https://example.com/maps?key=§&q=1
https://example.com/?password=«ab%26cd%20e9»&a=1
https://a.example.com/c?sv=1&sig=«§%3D»
Server=db;User Id=sa;Password=¶;Encrypt=true
AccountName=x;AccountKey=«§§==»;EndpointSuffix=example.com
Server=db;Uid=sa;Pwd={«Sun;shine 7»};
Server=db;Uid=sa;Pwd={«sunshine»};
Server=db;Uid=sa;Pwd={¶};
host=db password=¶ sslmode=require
ann:¶@tcp(db:3306)/app
jdbc:oracle:thin:ann/¶@db:1521:app
https://hooks.slack.com/services/T0001/B0001/§
`,
  commands: lines`
mysql -u root -p¶ app
mysqldump -h db -p'«sun shine 9»' app
curl -s -u admin:¶ https://example.com
curl https://example.com \⏎  --user 'ann:«sunshine»'
docker login -u ci --password § example.com
docker login -u ci -p § example.com
tool --api-key=§ --verbose
tool --token "§"
tool --password «sunshine» --user ann
tool --password «482913» run
java -Ddb.password=¶ -jar app.jar
sshpass -p '¶' ssh ann@example.com
redis-cli -h cache -a ¶ ping
sqlcmd -S db -U sa -P ¶
echo § | docker login --password-stdin
openssl rsa -passin pass:¶
aws configure set aws_secret_access_key §
gh secret set API_TOKEN --body "§"
kubectl create secret generic db --from-literal=password=¶
["--password", "¶"]
`,
  escapes: lines`
{"dsn":"mysql:\/\/app:§@db\/app"}
{"body":"{\"password\":\"¶\"}"}
{"out":"A=1\nTOKEN=§\nB=2"}
{"u":"https://example.com/?a=1\u0026token=§\u0026b=2"}
{"out":"\u001b[31mTOKEN\u001b[0m=§"}
next=postgres%3A%2F%2Fapp%3A§%40db%2Fapp
state=%7B%22token%22%3A%22§%22%7D
{&quot;password&quot;:&quot;§&quot;}
API\_TOKEN=§
«ghp\_§»
q=key%3D«sk-ant-api03-§»
`,
  vendors: lines`
«ghp_§abcd» «github_pat_§_§» «glpat-§» «npm_§abcd» «dckr_pat_§» «pypi-AgEIcHlwaS5vcmc§»
«sk-ant-api03-§» «sk-proj-§_§» «sk-§» «gsk_§» «xai-§» «hf_§» «AIza§abc» «ya29.a0§»
«sk_live_§» «whsec_§» «xoxb-1234567890-1234567890-§» «SG.§.§» «shpat_¤» «lin_api_§» «ntn_§»
«hvs.§» «dapi¤» «figd_§» «glsa_§_1a2b3c4d» «ops_ey§» «vcp_§» «cfut_§» «tskey-auth-§»
«AKIAQ7ZK2XW9LM4RT6VB» «7123456789:AA§» «eyJ§.eyJ§.§».
-----BEGIN PRIVATE KEY-----⏎«§§⏎§§⏎ab12==»⏎-----END PRIVATE KEY-----
  1→-----BEGIN RSA PRIVATE KEY-----⏎  2→«§§⏎  3→§§⏎  4→ab12»⏎  5→-----END RSA PRIVATE KEY-----
-----BEGIN OPENSSH PRIVATE KEY-----⏎«§§⏎§§»⏎and the rest was cut
`,
};

export const PLAIN_FORMS = lines`
#define FLAG_TOKEN_READY 0x00000400UL
  RELOC_TOKEN = 0x000C,
SIGNING_KEY *d2i_SIGNING_KEY_fp(FILE *fp);
#define T_ZONEKEY ns_t_zonekey
kind, token = get_cfws(line)
const checkPass = $.green(MARK);
signing_key = rsa4096Key
def sign(private_key: ed25519.Ed25519PrivateKey):
crypto_key_t xmlSslX509StoreFindCrl(void);
password = password.encode("latin1")
Send the password as UTF-16 text
podman build --secret id=pip2,src=pip.conf .
arn:aws:secretsmanager:us-east-1:123456789012:secret:shop/db-q7Zk2X
  existingSecret: shop-db-v2
gpg --recv-keys 3F786850E387550FDAB836ED7E6DC881DE23001B
Release GPG key: 3F786850E387550FDAB836ED7E6DC881DE23001B
const tokenAddress = "0x3f786850e387550fdab836ed7e6dc881de23001b";
BUNDLE_MIRROR__ALL: "https://gems.example.com"
{"p": "3f786850e387550fdab836ed7e6dc881de23001b"}
The password check is in this file:⏎⏎src/login/check2.ts
if token is None:⏎    raise_missing_credentials()
the auth server:8080 is down
try a single-pass parseToHTML here
Restart it. Pass = \`shop\` is listed
[sym_line_comment_token1] = "_line_comment_token1",
"apiKey": "{env:SHOP_API_KEY}"
class="\${ok ? 'row-pass' : 'row-fail'}"
API_KEY_HEADER=X-API-Key
Mail\Password=⏎Mail\Port=2525
Error: secret "shop-tls-2024" not found
{ borderToken: "#d8a1e9" }
name_token = r'(?:[%s]+|%s)'
print(f"password={password!r}")
request.passphrase = options.tls.passphrase;
if cookie and self.DomainRFC2965Match:
password = forms.CharField(max_length=200)
password = db.Column(db.String(255))
function wrap(key: WrappingKey$1): void;
{"Key": "scans/2021/07/0412.png"}
SECRET_PATTERN = "sk_[a-zA-Z0-9]{24}"
user ann@example.com 3fa9c12 Fix the build
ssh admin@box.example.com python3 --version
addUser("ann@example.com", "bob2@example.com")
docker run -u node -p 127.0.0.1:8080:80 web
mysql -u ann -p shop2021
mysql -h db.example.com -p shop2021 -u ann
docker compose -p shop2021 up
mkdir -p Reports2021 && cd Reports2021
mkdir -p login2 auth2021
git log -u -p b50a1b2
git cat-file -p 28954ce93aa3
npx -p typescript@5 tsc
npx -p react@next18 app
cargo test -p sha256sum
cargo test -p secrets2
pytest -p no:cacheprovider2
nix-shell -p nixpkgs#python3
ssh ann@db.example.com -p 2222
ssh ann@db.example.com mkdir -p build2021
rsync -u -p notes2021.txt backup
sudo -u ann cp -p notes2021.txt backup
ssh ann@db.example.com git show -p b50a1b2
<li key="item12">
{"key": "user123", "sessionKey": "key-123"}
key: "lodash@4"
key: "issue#42"
{"key": "password2"}
SONAR_PROJECT_KEY=shop2021
new HttpClient("application/vnd.api+json")
GET /callback?code=access_denied_by_the_user&state=home
the password column is base64url-encoded
use argon2id as the password hash
"senha": "Senha"
密码：至少8个字符
login: src/login.ts:12
PASSWORD_ALGO=argon2id
jwt.sign(payload, process.env.SECRET)
mysqli_connect("localhost", "ann", $password)
resetPassword(auth, "ann2021@example.com")
{"name":"Password","type":"textbox","value":"$PASSWORD"}
INSERT INTO users (name, password) VALUES ('maple2021', $1);
echo 0123abcd4567ef890123abcd4567ef89 > head.txt
napi_create_function_with_a_very_long_name(env)
max_tokens: 4096
  public key: Zr4Tn8QaVx2LmK7wYc5PdH1sJb9GfE3uNo6RiXt0BkA=
user.signingkey=4B1E9C7A02D3F586
<Chip token="color.accent.strong700" />
The password is Argon2id before it is stored.
"Name" "Value"
"Content-Type" "application/json"
Add the new primary key to the table, migration:⏎20260115093000_AddUserIdToOrders
new idempotency key: 3f9c1d7e-52ab-4c08-9e61-b7a40d2f85c3
WARN invalid token request_id=3f9c1d7e-52ab-4c08-9e61-b7a40d2f85c3 status=401
{"Key": "exports/2026/03/items-0007.parquet", "Size": 512}
const APIKeyHeader = "X-Store-Api-Key"
"@scope/auth-token": "^4.12.0-beta.3"
"input_tokens": 123456, "token_count": 99887766
TOKEN=$OTHER
PASSWORD="\${DB_PASSWORD}"
TOKEN=$(gh auth token)
token: \${{ secrets.GITHUB_TOKEN }}
password: {{ .Values.password }}
API_KEY=<your-api-key>
API_KEY=your_api_key_here
password: ********
commit 3f786850e387550fdab836ed7e6dc881de23001b
key: 3f786850e387550fdab836ed7e6dc881de23001b
"session_id": "01a2d571-22ad-4c1e-9f3b-7d2e8a6b5c40"
password: string;
password: config.password
  password: hashedPassword
  password: hashedPassword2
create({ password: new_password1, token: accessToken2 })
"token": "color.brand.500"
{"tool_use_id":"toolu_01q7Zk2Xw9Lm4Rt6Vb8NcCPw","type":"tool_result","content":"Updated2"}
{"password": "Contraseña", "confirmPassword": "请再次输入密码"}
RESET_PASSWORD: 'auth/resetPassword', forgotPassword: "forgot-password"
'password' => 'required|string|min:8', 'password' => 'hashed'
password: "VARCHAR(255)"
"@shop/jwt": "workspace:*"
import { UserConfig as UserConfig$1 } from "vite";
Basic Operations and Basic authentication
const needed = ["DB_PASSWORD", "PORT"];
process.env.USE_TOKEN === "production"
{ token: "{font-size.2xl}", colorToken: "blue-500" }
  password: SecretStr
  secret = keypair[:32]
  password: Optional[str]
  password: z.string().min(8)
DB_PASSWORD=process.env.DB_PASSWORD
DB_PASSWORD=read_secret(name)
f"Server=db;Uid={user};Pwd={password};"
user,password⏎is the header
| Token | Meaning |⏎|---|---|⏎| ident | a name |
password: str = Field(min_length=8)
token = getToken()
token := cfg.Auth.Token
Password: hashedPassword,
const apiKey = process.env.API_KEY;
apiKey = os.getenv("OPENAI_API_KEY")
connect(password=password)
fmt.Printf("token=%s\n", token)
log("password: " + value + "!")
"password": "Enter your password"
["password", "username"]
PASSWORD_FILE=/run/secrets/db
private_key: ~/.ssh/id_ed25519
Use the --password flag instead.
PWD=/home/ann/project
secretName: tls-certificate
token_url: https://example.com/oauth/token
--- PASS: TestParse_v2 (0.00s)
The password is required.
Authorization: Bearer $TOKEN
credentials: "same-origin"
primary_key: true
public_key: q7Zk2Xw9Lm4Rt6Vb8Nc3q7Zk2Xw9
author: q7Zk2Xw9Lm4Rt6Vb8Nc3
docker login --password-stdin example.com
mysql -u root -p app
mkdir -p build/out && docker run -u 1000:1000 -p 80:80 app
grep -E '[a\-z]' C:\repo\_build\out LIKE 'user\_id'
Wait for the acknowledgement… then retry
git clone ssh://git@example.com:2222/a.git
image: docker://alpine:latest@sha256:0123abcd
see http://localhost:5173,admin@example.com
http://localhost:3000/@vite/client amqp://app:\${PASSWORD}@mq
uses sk-learn-compatible-estimators-everywhere
-----BEGIN PRIVATE KEY----- starts a key
kind: ConfigMap⏎data:⏎  region: eu-west-1
POOL_ADMIN=0x52a08c1e97d34bf6a0c5e8813f7d92b46e0a1c37 ORDER_PK=48213 ORDERS_API=orders-service-v2-internal
{ name: "DB_PASSWORD",⏎  value: dbPassword⏎}
`;
