// Finds the secrets that say what they are by their first characters.
import type { SecretKind } from "../../shared/model/masking.ts";
import { type Finding, findingAt, rewound } from "./finding.ts";
import { isMadeOfWords } from "./secret-values.ts";

// Lengths are left open, since vendors change them.
const VENDORS: [name: string, kind: SecretKind, prefix: RegExp][] = [
  ["1Password", "token", /ops_(?=ey)/],
  ["age", "private key", /AGE-SECRET-KEY-/],
  ["Airtable", "token", /pat(?=[A-Za-z\d]{14}\.[\da-f]{64})/],
  ["Alibaba Cloud", "key", /LTAI(?=[A-Za-z\d]{20}\b)/],
  ["Anthropic", "key", /sk-ant-[a-z]{2,6}\d\d-/],
  ["Apify", "token", /apify_api_/],
  ["Atlassian", "token", /ATATT3/],
  ["AWS", "key", /(?:AKIA|ASIA|ABIA|ACCA)(?=[A-Z\d]{16}\b|[A-Z\d]{4,15}…)/],
  ["AWS", "token", /IQoJb3JpZ2lu|FwoGZXIvYXdz/],
  ["AWS", "key", /ABSK(?=QmVkcm9ja)/],
  ["Azure", "secret", /[\w~.]{3}[78]Q~(?=[\w~.-]{31})/],
  ["Brevo", "key", /x(?:key|smtp)sib-/],
  ["Cerebras", "key", /csk-/],
  ["Cloudflare", "token", /cf(?:k|ut|at)_|eyJhIjoi(?=\w{80})/],
  ["Databricks", "token", /dapi(?=[\da-f]{32})/],
  ["DigitalOcean", "token", /do[opr]_v1_/],
  ["Discord", "token", /[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{27})/],
  ["Docker", "token", /dckr_[op]at_/],
  ["Doppler", "token", /dp\.(?:pt|st|sa|ct)\./],
  ["ElevenLabs", "key", /sk_(?=[\da-f]{48})/],
  ["Figma", "token", /figd_/],
  ["Firecrawl", "key", /fc-(?=[\da-f]{32}\b)/],
  ["Fireworks", "key", /fw_(?=[A-Za-z\d]{22})/],
  ["Fly.io", "token", /fm[12][ar]?_|fo1_/],
  ["GitHub", "token", /gh[pousr]_|github_pat_/],
  ["GitLab", "token", /gl(?:pat|rt|dt|ptt|cbt|oas)-/],
  ["Google", "key", /AIza|GOCSPX-|AQ\.(?=Ab8)/],
  ["Google", "token", /ya29\.|1\/\/0(?=[\w-]{40})/],
  ["Grafana", "token", /glc_|glsa_/],
  ["Groq", "key", /gsk_/],
  ["HubSpot", "token", /pat-(?:na|eu)\d-/],
  ["Hugging Face", "token", /hf_/],
  ["Jina", "key", /jina_(?=[\da-f]{32})/],
  ["JSON Web Token", "token", /eyJ(?=[\w-]{8,400}\.ey|hbGci[\w-]{1,400}…)/],
  ["LangSmith", "key", /lsv2_(?:pt|sk)_/],
  ["Linear", "key", /lin_api_/],
  ["Mailgun", "key", /key-(?=[\da-f]{32}(?![\w.-]))/],
  ["Neon", "key", /napi_(?=[a-z\d]{48})/],
  ["Netlify", "token", /nfp_/],
  ["New Relic", "key", /NRAK-/],
  ["Notion", "token", /ntn_|secret_(?=[A-Za-z\d]{43}\b)/],
  ["npm", "token", /npm_(?=[A-Za-z\d]{30}|[A-Za-z\d]{6,29}…)/],
  ["NuGet", "key", /oy2(?=[a-z\d]{43}\b)/],
  ["NVIDIA", "key", /nvapi-/],
  ["Perplexity", "key", /pplx-/],
  ["Pinecone", "key", /pcsk_/],
  ["PlanetScale", "token", /pscale_(?:tkn|pw|oauth)_/],
  ["PostHog", "key", /phx_(?=[A-Za-z\d]{30})/],
  ["Postman", "key", /PMAK-/],
  ["Pulumi", "token", /pul-(?=[\da-f]{40})/],
  ["PyPI", "token", /pypi-(?=AgE)/],
  ["Replicate", "token", /r8_/],
  ["Resend", "key", /re_(?=[A-Za-z\d]{8}_[A-Za-z\d]{24})/],
  ["RubyGems", "key", /rubygems_/],
  ["SendGrid", "key", /SG\.(?=[\w-]{16,40}\.)/],
  ["Sentry", "token", /sntry[su]_/],
  ["Shopify", "token", /shp(?:pa|ca|at|ss)_/],
  ["Slack", "token", /xox[a-z]-|xapp-/],
  ["Square", "token", /sq0(?:atp|csp)-/],
  ["SonarQube", "token", /sq[apu]_(?=[\da-f]{40})/],
  ["Stripe", "key", /[sr]k_(?:live|test)_|whsec_/],
  ["Supabase", "key", /sbp_|sb_secret_/],
  ["Tailscale", "key", /tskey-/],
  ["Tavily", "key", /tvly-/],
  ["Telegram", "token", /(?:bot)?\d{8,10}:AA/],
  ["Together", "key", /tgp_v1_/],
  ["Vault", "token", /hv[sbr]\./],
  ["Vercel", "token", /vc[piark]_/],
  ["xAI", "key", /xai-/],
  ["sk- prefix", "key", /sk-(?:proj-|svcacct-|admin-|or-v1-)?/],
];

const PREFIXES = new RegExp(String.raw`\b(?:${VENDORS.map(([, , prefix]) => prefix.source).join("|")})`, "g");
const MIN_BODY_CHARS = 16;
/** An excerpt may cut a token short. */
const MIN_CUT_BODY_CHARS = 6;
/** These are base64 or have dots, and the others stop at such signs. */
const WIDE = /^(?:ops_|IQoJ|FwoG|fm[12]|glc_|sntry|ATATT|whsec_|ABSK|eyJhIjoi)/;
const DOTTED = /^(?:eyJ|SG\.|ya29|ghs_\d|glpat|dp\.|pat\w|.{4}Q~)/;

export function* findVendorTokens(text: string): Generator<Finding> {
  const prefixes = rewound(PREFIXES);
  for (let match; (match = prefixes.exec(text));) {
    const head = text.slice(match.index, match.index + 500);
    const chars = WIDE.test(head) ? /[\w+/=-]*/y : DOTTED.test(head) ? /[\w.~-]*[\w-]|/y : /[\w-]*/y;
    chars.lastIndex = prefixes.lastIndex;
    const body = chars.exec(text)?.[0] ?? "";
    const end = (prefixes.lastIndex += body.length);
    const isLongEnough = body.length >= (text[end] === "…" ? MIN_CUT_BODY_CHARS : MIN_BODY_CHARS);
    if (!isLongEnough || isStandIn(body)) continue;
    const [name, kind] = VENDORS.find(([, , prefix]) => prefix.exec(head)?.index === 0) ?? ["", "token"];
    yield findingAt(match.index, { kind, name, value: text.slice(match.index, end) });
  }
}

/** Words, as in `sk-learn-compatible-estimators`, or filler, as in a manual. */
function isStandIn(body: string): boolean {
  if (/x{8}|0{12}|EXAMPLE(?:KEY)?$/i.test(body)) return true;
  return !/[A-Za-z\d]{16}/.test(body) && body.length >= MIN_BODY_CHARS && isMadeOfWords(body);
}
