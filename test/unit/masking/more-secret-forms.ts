import { lines } from "./forms.ts";

/** Forms as particular tools, languages and people write them. */
export const FORMS_IN_THE_WILD = lines`
Open [http://localhost/in?token=§](http://localhost/in?token=§) now
RABBITMQ_DEFAULT_PASS: ¶
      - "MINIO_ROOT_PASSWORD=«minioadmin»"
NEO4J_AUTH=«neo4j/¶»
GF_SECURITY_ADMIN_PASSWORD = ¶
ConnectionStrings__Default="Host=db;Username=ann;Pwd=¶"
TF_VAR_db_password=¶ terraform apply
setx OPENAI_API_KEY "§"
[Environment]::SetEnvironmentVariable("API_KEY", "§", "User")
setenv GITLAB_TOKEN §
heroku config:set SESSION_SECRET=¤ -a shop
npm config set //registry.example.com/:_authToken §
git config --global github.token ¤
vault login §
vault kv put secret/app db_password=¶
Unseal Key 1: «§abcd+efgh/12»
Initial Root Token: «s.§»
helm install db chart --set auth.rootPassword=¶,auth.database=app
wget --http-user=ann --http-password=¶ https://example.com
keytool -list -keystore a.jks -storepass ¶
gpg --batch --passphrase '«open sesame 42»' -d a.gpg
ngrok config add-authtoken «§_§»
kubeadm join 10.0.0.1:6443 --token «abc12f.9x8w7v6u5t4s3r2q»
twine upload -u __token__ -p § dist/*
mongosh --username ann --password ¶ --host db
psql "host=db user=ann password='¶'"
rabbitmqctl add_user ann ¶
net user ann ¶ /add
nmcli dev wifi connect Home password ¶
curl -d 'grant_type=client_credentials&client_id=shop&client_secret=§' https://example.com
curl -F "token=§" -F ref=main https://example.com
curl -b "session=§" https://example.com
curl -H 'X-Vault-Token: §' https://example.com
http POST example.com/login username=ann password=¶
git remote add origin https://oauth2:§@git.example.com/a.git
pip install --index-url https://ann:¶@pkgs.example.com/simple shop
SENTRY_DSN=https://¤@o1.ingest.example.com/42
mongodb+srv://ann:«p%40ss%2Fw0rd»@cluster.example.com/app
sqlserver://db:1433;database=app;user=sa;password={«a;b9Xk»};encrypt=true
Endpoint=sb://a.example.com/;SharedAccessKeyName=Root;SharedAccessKey=«§+aB=»
wss://example.com/socket?apikey=§&vsn=1.0.0
https://example.com/cb#id_token=§&state=abc
https://example.com/o.zip?X-Amz-Expires=300&X-Amz-Signature=«¤¤»
https://app.example.com/api/fn?code=«§§==»
10.0.0.7 - - "GET /reset?reset_token=§ HTTP/1.1" 200
> x-goog-api-key: §
X-CSRF-Token: §
Authorization: ApiKey «§==»
Authorization: AWS4-HMAC-SHA256 SignedHeaders=host, Signature=«¤¤»
headers: { Authorization: \`Bearer §\` },
'Cookie': 'PHPSESSID=¤; lang=en',
.example.com⇥TRUE⇥/⇥TRUE⇥1799999999⇥session_token⇥§
  storePassword '¶'
  keyPassword = "«android»"
private static final String CLIENT_SECRET = "§";
public string ApiKey { get; set; } = "§";
let apiKey: String = "§"
val dbPassword = "¶"
static const char *password = "¶";
char wifi_pass[] = "¶";
$config['smtp_pass'] = '¶';
config.secret_key_base = '«¤¤»'
app.config["SECRET_KEY"] = "«dev-only-hush-hush»"
os.environ.setdefault("HF_TOKEN", "§")
client = Client(api_key='§', timeout=5)
stripe.Key = "§"
api_key: Optional[str] = "§"
jwt.sign(payload, "§")
new NetworkCredential("ann", "¶")
DriverManager.getConnection(url, "ann", "¶");
await page.fill('#password', '¶');
<Map accessToken={"§"} />
<input type="hidden" name="csrf_token" value="§">
<string name="maps_api_key">§</string>
<meta-data android:name="com.example.API_KEY"⏎    android:value="§" />
{:db-password "¶"}
config :shop, Repo, password: "«postgres»", hostname: "db"
Config{Host:db Password:¶ Port:5432}
Settings(db_password='¶', debug=False)
UPDATE users SET password = '¶' WHERE id = 1;
CREATE LOGIN ann WITH PASSWORD = N'¶';
[registry]⏎token = "§"
psk="«our home network 5»"
auth_pass ¶
bindpw ¶
github.com:⏎    oauth_token: ¤⏎    user: ann
ansible_become_pass: "¶"
db_password: &pw ¶
stringData:⏎  config: §⏎kind: Secret
"env": { "BRAVE_SEARCH_KEY": "§" }
{"ParameterKey": "DBPassword", "ParameterValue": "¶"}
{"Name": "/shop/db/password", "Type": "SecureString", "Value": "¶"}
{"SecretString": "«{\"user\":\"ann\",\"pw\":\"¶\"}»"}
{"appId": "shop", "password": "«Ab8Q~§.x_-»", "tenant": "t"}
{"keyName": "key1", "value": "«§§==»"}
  + master_password = "¶" -> null
src/db.ts-14-  password: '¶',
web-1  | 2026-05-01T10:00:00Z Generated admin password: §
[Note] A temporary password is generated for root@localhost: «k9;Xw<2pLm(q»
my api key is § can you test it
login with ann / ¶
user,password⏎ann,¶
otpauth://totp/Shop:ann?secret=«JBSWY3DPK5XW4ZDFOJTHK3A7»&issuer=Shop
KEYCLOAK_ADMIN_PASSWORD=«admin123»
ELASTIC_PASSWORD: "«s3arch-me»"
TWILIO_AUTH=¤
MAILGUN_KEY=«key-¤»
COOKIE_SALT='«x#9 kL;2@pQ[v7 zR!m4»'
BASIC_AUTH=«ann:hunter22»
REDISCLI_AUTH=§ redis-cli ping
WANDB_API_KEY = ¤
SSHPASS=«tigerlily» sshpass -e ssh db
RESTIC_PASSWORD="«blue horse runs far»"
export VAULT_SECRET_ID=«3b1f9c2e-7a44-4d0b-9e61-5c8d2f7a1b90»
HEROKU_API_KEY=«3b1f9c2e-7a44-4d0b-9e61-5c8d2f7a1b91»
ARG NPM_AUTH_TOKEN=§
RUN echo "root:¶" | chpasswd
echo "SLACK_SIGNING_SECRET=¤" >> .env
sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=«¶/»' .env
fly secrets set DATABASE_PASSWORD=§ --app shop
az login --service-principal -u shop -p «Ab8Q~§» --tenant t
az storage blob list --account-key «§§==»
gcloud sql users set-password ann --password=«tulip2020»
aws rds create-db-instance --master-user-password «Tulip2020» --engine postgres
aws ssm put-parameter --name /shop/api-key --value § --type SecureString
doctl auth init -t «¤¤»
wandb login «¤1a2b3c4d»
huggingface-cli login --token §
sonar-scanner -Dsonar.login=«¤1a2b3c4d»
snyk auth «3b1f9c2e-7a44-4d0b-9e61-5c8d2f7a1b92»
dotnet nuget push a.nupkg -k «oy2§» -s feed
dotnet user-secrets set "Db:Password" "¶"
cargo login §
influx write --token «§§==» -b data
lftp -u ann,¶ ftp.example.com
7z a -p¶ backup.7z data
xfreerdp /u:ann /p:¶ /v:host
mount -t cifs //nas/a /mnt -o username=ann,password=«tulip2020»,vers=3.0
security add-generic-password -a ann -s shop -w ¶
wrangler secret put API_KEY <<< "§"
mysql --user=root --password='«it is 9 pm»' shop
ssh-add <(echo "$KEY") && curl --oauth2-bearer § https://example.com
smtp://ann%40example.com:«tulip2020»@mail.example.com:587
HTTPS_PROXY=http://ann:¶@10.0.0.2:3128
rtsp://admin:«12345abc»@192.168.1.9/stream
https://api.example.com/data?appid=¤&q=Oslo
https://api.example.com/v1?user=ann&pwd=«tulip2020»
https://api.telegram.org/«bot7123456789:AA§»/getMe
cache.example.com:6380,password=«§aB=»,ssl=True
DRIVER={ODBC Driver 18};SERVER=db;UID=sa;PWD=«Tulip2020»
x-amz-security-token: «FQoG§§+/==»
X-Auth-Key: «¤a1b2c»
DD-API-KEY: ¤
apikey: §
X-Hasura-Admin-Secret: «myadminsecretkey»
authorization: 'Bot «§.Gh1abc.§»'
Set-Cookie: __Secure-next-auth.session-token=«§.§»; Secure
document.cookie = "auth=§; path=/"
[["authorization","Bearer §"],["accept","*/*"]]
map[Authorization:[Bearer §] Accept:[*/*]]
send: b'GET / HTTP/1.1\r\nX-API-Key: §\r\n\r\n'
environ({'HOME': '/root', 'SERVICE_TOKEN': '§'})
localStorage.setItem('accessToken', '§')
const openai = new OpenAI({ apiKey: "§" });
new Stripe("«rk_test_§»")
Sentry.init({ dsn: "https://¤@sentry.example.com/1" })
const { token = "§" } = options;
self._secret = '¤'
DATABASES = {'default': {'PASSWORD': '«tulip»', 'HOST': 'db'}}
cipher = Fernet(b'«§abcdEFGH123=»')
smtp.login("ann@example.com", "«qwnbrtlkzxpomnvd»")
psycopg2.connect("dbname=a user=ann password=«tulip2020»")
t.Setenv("SHOP_API_TOKEN", "¤")
req.SetBasicAuth("ann", "«tulip2020»")
let secret = String::from("¤");
.header("x-api-key", "¤")
@Value("\${jwt.secret:§}")
ENV['AWS_SECRET'] ||= '§'
my $passwd = '«tulip2020»';
local api_key = "¤"
api_key <- "¤"
Dim password As String = "«Tulip2020»"
NSString *const kAPIKey = @"¤";
<Password>«Tulip2020»</Password>
<add name="Db" connectionString="Data Source=db;Password=«Tulip2020»" />
<entry key="mail.password">«tulip2020»</entry>
signing.password=«tulip2020»
[client]⏎user = root⏎password = «tuliptree»
proxy_set_header X-Api-Key "¤";
PresharedKey = «§abcdEFGH123=»
  bearer_token: "¤"
  secure: "«§§§=»"
{"kty":"oct","k":"«§abcdEFGH123»"}
{"claudeAiOauth":{"accessToken":"§","refreshToken":"§"}}
{"key":"apiKey","value":"¤","enabled":true}
DB_PASSWORD          «tulip2020»
Password for ann: «tulip2020»
Your new client secret is: ¤
NEXTAUTH_SECRET=«§aB+/=»
SUPABASE_SERVICE_ROLE_KEY=§
REDIS_PASSWORD='«r3d!s pa55»'
MAIL_PASSWORD=«bluebird»
PAYPAL_CLIENT_SECRET=«E§-x_Y»
ENCRYPTION_KEY=«¤¤»
TURSO_AUTH_TOKEN="§"
LDAP_BIND_PW=«Maple#42»
OKTA_CLIENTSECRET=§
ADMIN_PASSCODE=«482913»
PLAID_SECRET_SANDBOX=¤
WEBHOOK_SIGNING_KEY=¤
COHERE_KEY="§"
  41→CLERK_SECRET_KEY=§
.env.local:3:RESEND_API_KEY=«re_§»
export DB_PWD=«maple2021»; ./migrate.sh
local token="¤"
readonly API_SECRET='§'
env GH_ENTERPRISE_TOKEN=¤ gh pr list
+ export ARTIFACTORY_PASSWORD=§
: "\${DB_PASSWORD:=«maple2021»}"
sudo MYSQL_ROOT_PASSWORD=«r00t-maple» ./init
cat <<EOF > .env⏎APP_SECRET=¤⏎EOF
  adminPassword: «prom-operator»
  clientSecret: «¤»
  access_key_secret: §
  smtp_auth_password: '«maple 2021!»'
  routing_key: ¤
  encryptionKey: "«§=»"
    MARIADB_PASSWORD: «wikiwiki»
  - POSTGRES_PASSWORD=«maple_tree»
  password: ¶  # change later
  token: !!str §
  db: {password: "«maple»", port: 5432}
- key: SESSION_SECRET⏎  value: §
  registration_shared_secret: "«a;B#9x,Q~2m&Lp=4Zr»"
{"access_token":"«2.§»","expires_in":3600}
{ "apiSecret" : "¤" }
{"user":{"passwd":"«maple2021»"}}
{"identitytoken": "§"}
{"primaryKey": "«§abcdEFGH123=»"}
{"webhook_secret":"«my hook 2021»"}
{"session_key": "¤"}
{"x-functions-key":"«§==»"}
{"credentials":"«§§»"}
"{\\\"apiKey\\\":\\\"¤\\\"}"
{"private_key":"-----BEGIN PRIVATE KEY-----\n«§§\n§§»\n-----END PRIVATE KEY-----\n"}
{"command":"export API_KEY=\"¤\" && npm start"}
<ClientSecret>§</ClientSecret>
<passphrase>«maple2021»</passphrase>
<Resource username="ann" password="«maple»" maxTotal="8"/>
<setting name="AuthToken" value="¤"/>
<ns2:apiKey>¤</ns2:apiKey>
<Connector keystorePass="«changeit1»" />
<param-name>dbPassword</param-name>⏎<param-value>«maple2021»</param-value>
<SecretAccessKey>«§abcd/+Gh»</SecretAccessKey>
this.authToken = '¤';
const DB_PASS = \`«maple2021»\`;
secretOrKey: '«keyboard cat 9»',
AUTH_TOKEN: Final = "¤"
boto3.client("s3", aws_secret_access_key="«§abcd/+Gh»")
opts.Password = "«maple»";
var jwtKey = []byte("«my_signing_key_2021»")
.withPassword("«maple2021»")
props.put("sasl.password", "«maple2021»");
:api_token => "¤",
$dbpass = "«maple2021»";
builder.apiKey("¤").build()
static API_KEY: &'static str = "¤";
X-Shopify-Access-Token: ¤
X-RapidAPI-Key: «¤msh1p2jsn»
Api-Token: ¤
authorization: bearer ¤
-H "Circle-Token: ¤"
Authorization: Token token="¤"
X-Webhook-Secret:«maple2021»
Cookie: JSESSIONID=«8F3A1C9E7B2D4F60A5C8E1B3D7F9A2C4»
cookie: a=1; _shop_session=«§%3D--¤»
Set-Cookie: remember_me=§; Max-Age=86400
cookies={"sid": "¤"}
GET /v1/items?api_key=¤&limit=5
/login?username=ann&password=«maple%212021»
https://example.com/hook?auth=§
https://example.com/a?private_token=«x1Yz-§»
redirect=%2Fcb%3Fclient_secret%3D¤%26x%3D1
https://example.com/?a=1&amp;token=¤&amp;b=2
mysql+pymysql://root:«maple»@127.0.0.1/shop
amqps://ann:«Ma!ple$21»@mq.example.com/vh
Host=db;Port=5432;Password='«ma;ple21»';Pooling=true
jdbc:mysql://db/shop?password=«maple»&useSSL=false
HostName=h.example.com;DeviceId=d;SharedAccessKey=«§abcdEFGH123=»
clickhouse://default:§@ch:9000
cli --client-secret § --tenant t
cli --db-password=«maple» run
cli -token=¤
cli --access-key "§"
cli --passphrase «maple2021» sign
cli deploy --auth-token \⏎  ¤
mariadb -uann -p«maple» shop
curl --user «sk9§»: https://example.com
Sign in to the.example.org with ann/«maple2021» and look around
auth.register("ann@example.com", "«maple2021»", "Ann")
./add-user.sh ann@example.com «Maple.2021»
The admin is ann@example.com / «maple_tree_21»
weather = WeatherAPI("¤")
let maps = MapClient::new("§");
var bytes = Encode(settings["Jwt:Key"] ?? "¶");
const secret = env.SESSION_SECRET || "¶";
connect('ann:«maple2021»@db.example.com/shop')
deployctl connect -u ann -p «maple2021» --verbose
deployctl connect -u ann -p «Maple.tree7»
backupctl restore -p ¶ --latest
backupctl restore -p '«maple2021!»'
backupctl restore -p «p@ssw0rd»
backupctl restore -p «s3cr3t»
backupctl restore -p="«topsecret99»"
backupctl login -p «maple2021»
backupctl -u ann -h db.example.com -p «maple2021»
backupctl -p «maple2021» --user ann
backupctl ann@db.example.com -p «Maple.tree7»
backupctl --user=ann -p «q7Zk2Xw9Lm4R»
key: «maple2021!»
{"key": "«p@ssw0rd»"}
const key = "«mysecret123»";
vaultctl open --key «s3cr3t99»
BACKUP_KEY=«maple2021»
wifi_key: «maple2021»
GET /callback?code=¤&state=home
FEED_SIGNATURE_KEY=«maple2021»
LICENSING_KEY=¶
{"Signing": {"Key": "¶"}}
.example.com⇥TRUE⇥/⇥TRUE⇥1767225600⇥visitor⇥¤
cookies: [{ name: "visitor", value: "«q7Zk2Xw9Lm4Rt6VbN3cY8dHs»" }]
"sqlAdminPassword": {⏎  "value": "«maple2021»"⏎}
headers.set("x-hook-secret", "«maple2021»")
echo \${ADMIN_PASSWORD:-«Maple.tree7»}
DB_PASSWORD=«0xC0FFEE42»
  password: «my_old_dog»
the password is «my_old_dog_21»
wallet_key = «0x¤¤»
{"log":"A temporary password is generated for root@localhost: «k9;Xw<2pLm(q»\nStarting"}
{"command":"lftp -u ann,«maple2021»\nls"}
{"command":"smbclient //nas/a -U ann%«maple2021»\nls"}
snmp-server community «maple2021» RW
push with «oy2¤a1b2c3d4e5f»
Das Kennwort lautet «maple2021»
{"command":"echo 密码：«maple2021»\nmake"}
  stats auth ann:«maple2021»
security create-keychain -p «maple2021» ci.keychain
Secret Access Key [****************T6VB]: ¤
Enter this password to finish the setup:⏎⏎¤⏎⏎Waiting
Copy the token now, as it is shown only once:⏎    ¤
BUNDLE_GEMS__EXAMPLE__COM: "«ann:maple2021»"
export BUNDLE_GIT__EXAMPLE__ORG=«¤:x-oauth-basic»
{"e": "AQAB",⏎"alg": "RS256",⏎"d": "«§-§»",⏎"dp": "«§_§»",⏎"qi": "«§§»"}
Name=a;AccountKey=«/OpalReduXime/Tavo4g==»
# OWNER_PK=«0x¤¤»
SEARCH_ADMIN=¤
export MAPS_API="§"
./codecov -t «3f9c1d7e-52ab-4c08-9e61-b7a40d2f85c3» -f coverage.xml
helm upgrade -i a b --set adminPassword=«sunshine»,persistence.enabled=true
config: {Host:db User:api Password:«m0ssyStones» SSL:true}
sonar-scanner -Dsonar.login=«sqp_¤a1b2c3d4»
here is my weather key, put it in the env file⏎⏎§
La contraseña del servidor es «Olivo#1987» y nada más.
Le mot de passe de la base est «sapin2021»
base64:«§Kq7wZ2xTb9m=»
"reader" "«P0olingCedar»"
bundle config set --global gems.example.com ann:«maple2021»
#0 /srv/a.php(9): PDO->__construct('mysql:host=db;d...', 'ann', '«maple_2021»')
USER_SIGNING_KEY=§
API_KEY=«x-prod-inner-secret»
DB_PASSWORD=«sun/shine.forever»
- name: DB_PASSWORD⏎  value: «M4pleGrove»
 - name: API_TOKEN⏎-  value: §⏎+  value: §
 variable "db_password" {⏎-  default = "«maple2021»"⏎+  default = "«birch2022»"
 <key>ApiKey</key>⏎-<string>§</string>⏎+<string>§</string>
`;
