import { describe } from 'node:test';
import { PII_TYPES } from '../../../src/text/pii/index.ts';
import { defineCases } from './marked-cases.ts';

/** Tokens are assembled at run time, so that secret scanners do not report this file. */
const createToken = (prefix, length) => prefix + 'aB3dE5gH7jK9'.repeat(10).slice(0, length);
const mark = (value) => `«secret:${value}»`;
const encodeBase64 = (text) => Buffer.from(text).toString('base64url');
const JWT = ['{"alg":"HS256"}', '{"sub":"12345"}', 'a signature'].map(encodeBase64).join('.');
const wrapKey = (body) => `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${body}\n-----END RSA ${'PRIVATE'} KEY-----`;

// biome-ignore format: one row for each vendor group
const TOKEN_PREFIXES = [
  'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_', 'glpat-', 'glrt-', 'gldt-', 'glptt-',
  'sk-', 'sk-proj-', 'sk-ant-api03-', 'hf_', 'gsk_', 'r8_', 'xai-', 'pplx-', 'nvapi-', 'apify_api_',
  'xoxb-', 'xapp-1-', 'AIza', 'GOCSPX-', 'ya29.', 'sk_live_', 'rk_test_', 'whsec_', 'sq0atp-', 'shpat_',
  'npm_', 'pypi-AgE', 'dckr_pat_', 'hvs.', 'hvb.', 'ATATT3', 'lin_api_', 'sbp_', 'ntn_', 'dop_v1_', 'doo_v1_', 'dor_v1_',
];

describe('a token with a format of its own', () =>
  defineCases(PII_TYPES, [
    ...[
      ...TOKEN_PREFIXES.map((prefix) => createToken(prefix, 52)),
      ...['AKIA', 'ASIA'].map((prefix) => createToken(prefix, 16).toUpperCase()),
      createToken('AGE-SECRET-KEY-1', 58).toUpperCase(),
      `dapi${'0f3a'.repeat(8)}`,
      `${createToken('SG.', 22)}.${createToken('', 43)}`,
      JWT,
      createToken('ghp\\_', 36),
      wrapKey(`${createToken('MII', 61)}\n${createToken('', 20)}`),
    ].map((token) => `Use ${mark(token)}, then retry.`),
    String.raw`"key\n${mark(createToken('ghp_', 36))}"`,
    `?q=use%20${mark(createToken('hf_', 36))}`,
    `https://hooks.slack.com/services/${mark(createToken('T0123/B0123/', 24))}`,
    `https://discord.com/api/webhooks/12/${mark(createToken('', 68))} bot123456789:${mark(createToken('AA', 33))}`,
    `sk-${'x'.repeat(40)} ghp_${'X'.repeat(36)} sk-your-api-key-1234567890abcdef task-Management-in-Large-Teams-2024`,
    wrapKey('...'),
  ]));

describe('a credential in a fixed position', () =>
  defineCases(PII_TYPES, [
    'postgres://admin:«secret:PASSWORD1»@db.example.com/prod redis://:«secret:p@ss%20w0rd»@localhost:6379',
    'mongodb+srv://ann:«secret:p%40ssword»@cluster.example.com/db',
    `https://${mark(createToken('', 40))}@example.com/repo.git`,
    `Authorization: Basic ${mark(Buffer.from('ann:open sesame').toString('base64'))}`,
    `curl -H "authorization: Token «secret:9944b09199c62bcf»" -H 'X-Auth: Bearer «secret:mF_9.B5f-4.1JqM»'`,
    'mysql -u root -p«secret:PASSWORD1» prod; sshpass -p «secret:swordfish» ssh; curl -u ann:«secret:swordfish» x',
    "docker login -u ann -p «secret:swordfish»; redis-cli -a «secret:swordfish»; IDENTIFIED BY '«secret:swordfish»'",
    'postgres://user:password@host postgres://user:<password>@host http://user:$PASS@host http://host:8080/a@b',
    'Basic authentication, Basic Configuration, Bearer token, Authorization: Bearer YOUR_TOKEN, Bearer <token>',
    'mysql -u root -p prod; mysql --port 3306; mkdir -p logs; docker run -u 1000:1000 -p 80:80; identified by "fixup"',
  ]));

describe('a value after its name', () =>
  defineCases(PII_TYPES, [
    'DB_PASS=«secret:PASSWORD1»\nexport PGPASSWORD=«secret:swordfish»\nspring.datasource.password=«secret:swordfish»',
    String.raw`DB\_PASS=«secret:PASSWORD1» and {\"api_key\": \"«secret:a1b2c3d4e5»\"}`,
    `AccountName=shop;AccountKey=${mark(`${createToken('', 40)}+/a==`)};Password=«secret:swordfish»;Port=1`,
    `password = "«secret:open sesame»"; const apiKey: string = '«secret:abcdefgh»'; 'pwd' => '«secret:s3cr3t!»'`,
    'db:\n  password: «secret:swordfish»\n  client_secret: «secret:a1b2-c3d4-e5f6»\nSECRET_KEY = "«secret:dev-only»"',
    '<password>«secret:swordfish»</password> --password «secret:hunter2» --api-key=«secret:abc123»',
    `/a?token=«secret:abc123»&page=2&sig=${mark(createToken('', 30))}&key=color`,
    'My password is «secret:hunter2». **Password:** `«secret:swordfish»`, and the API key is «secret:a1b2c3d4e5f6a7b8».',
    'Mein Passwort lautet «secret:Sommer2024!»\n密码：«secret:abc12345»，пароль: «secret:qwerty123»\nContraseña: «secret:hola1234»',
    `define('DB_PASSWORD', '«secret:S3cr3t!x»'); user.setPassword("«secret:swordfish»"); fields = ("password1", "password2", "email")`,
    '<add key="Password" value="«secret:S3cr3t!x»" /> host=db user=ann password=«secret:swordfish» dbname=shop',
    'env:\n  - name: DB_PASSWORD\n    value: "«secret:swordfish»"\n  - name: DB_HOST\n    value: "db1"',
    'passwd: «secret:P@ss#w0rd(1)»\nexport DB_PASS=«secret:ab,cd;12»\n    password=«secret:abc123»)',
    'The wifi password is "«secret:correct horse battery»". Authorization: Bearer «secret:abcdefghijklmnopqrstuvwxyz»',
    'login ann password «secret:hunter2»\nPassword «secret:Summer2024»\nThe password is «secret:Manager2»',
    'My password is «secret:pa$$word»',
    '| User | ann |\n| **Password** | `«secret:hunter2»` |\n\nuser,ann\npassword,«secret:hunter2»\n\nAPI key\t«secret:a1b2c3d4e5»',
    'Şifre: «secret:abc12345»',
    'HASŁO: «secret:abc12345»',
    "CREATE USER ann WITH PASSWORD '«secret:swordfish»';",
    '| User | Password |\n| --- | --- |\n| ann | «secret:hunter2» |\n| bob | required |',
  ]));

describe('a value on a line after its name', () =>
  defineCases(PII_TYPES, [
    'db:\n  password:\n    «secret:swordfish»\n  api_key: >-\n    «secret:a1b2c3d4e5f6\n    g7h8i9==»\n  port: 5432',
    '{\n  "password":\n    "«secret:open sesame»",\n  "client_secret":\r\n    "«secret:a1b2-c3d4»"\n}',
    `const apiKey =\n  '«secret:abcdefgh12»';\nPASSWORD = (\n    "«secret:swordfish»"\n)`,
    'My password is\n«secret:hunter2» and it works. The wifi password is:\n\n«secret:S3cr3t!x»',
    `Your API key:\n\n\`\`\`text\n${mark(createToken('', 24))}\n\`\`\`\n\n**Password:**\n\`«secret:swordfish»\``,
    'Username\nann\nPassword\n«secret:hunter2»\n\nПароль:\n«secret:qwerty123»',
    '<password>\n  «secret:swordfish»\n</password>\nrun --password \\\n  «secret:hunter2» \\\n  --verbose',
    String.raw`"db:\n  password:\n    «secret:hunter2»\n"`,
    'password: >\n  «secret:correct horse battery»\npasswd:\n  # Change it.\n  «secret:hunter2»\npwd: x\ndb_password:\n  value: «secret:hunter2»',
    '"password": {\n  "value": "«secret:swordfish»" }\nPassword:\n«secret:hunter2» (temporary)\n密码是\n«secret:abc12345»',
    'Authorization: Bearer\n  «secret:abcdef1234567890abcdef»\nYour access token is:\n«secret:a1b2c3d4e5f6a7b8c9d0» for today',
    '| New password: |\n| a b |\n\npassword: |\n| ok |',
    'password:\n  type: string\nsecret:\n  secretName: tls1\ntoken:\n  - a1b2c3d4\n"password":\n  "minLength": 8',
    'Password:\nroot@host1:~#\nPassword:\n$ ls\nPassword:\nLast login: 2024\nPassword:\nWelcome\npassword=\nPORT=5432',
    'if not password:\n    return\nif password:\n    login\npassword =\n  getPassword2();\nThe password is\nrequired.',
    'Enter your password:\n\n1. Open it\n\nSet a password:\n\n```bash\npasswd\n```\n\nReset the password\nStep2\n\n## Password\n\nv2.0',
  ]));

describe('code, prose and placeholders', () =>
  defineCases(PII_TYPES, [
    `api_key = "YOUR_API_KEY"; API_KEY=<your key>; apiKey: 'your-api-key-here'; TOKEN=$TOKEN; password: "\${PASSWORD}"`,
    'password = "password"; PASSWORD=********; token: "xxxxxxxx"; secret_key = "..."; api_key="{{ key }}"',
    'password = getPassword(); password = req.body.password2; token = tokens[0]; api_key = os.environ["KEY1"]',
    'function login(password: string, token: Token) { connect(password=password); if (password == confirm1) {} }',
    'password = input("Password: ") + "abc"\nclass User:\n    password: str\n    hashed_password: str',
    'eos_token = "</s>"; token = "hello"; PublicKeyToken=31bf3856ad364e35; token: 0x6b175474e89094c44da98b954eedeac495271d0f',
    'Password Manager2, a password manager2, Password Boss3, password policy-1, Password v2.0, password #1234',
    'It changes from "password" to "PIN", or from "password" to\n"PIN".',
    'field,type\npassword,string\nemail,string\n\n\tpassword\tstring\n\tname\tstring\n\n\tencryptionKey\n\tdecryptionKey',
    '| password | string | max64 |\nf(password,salt2)\nlogin(user,password,otp1\n| password | varchar(255) |',
    'The password is incorrect! Password changed! Your password is case-sensitive!',
    'PWD=/home/ann/src; secret: my-tls-v1; private_key = "/etc/ssl/key1.pem"; bypass=abc12345; first_pass = 1234',
    'Read the password 2024 policy. The password is required. The password is SHA256-hashed. Password: 8-16 characters. "password": "Enter your password"',
  ]));
