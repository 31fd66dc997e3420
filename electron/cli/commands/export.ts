import type { Input } from "../../../shared/ipc/contract.ts";
import { countMasked, type MaskedSecrets } from "../../../shared/model/masking.ts";
import { formatCount, formatNumber } from "../../../shared/text/format-count.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { warn, write } from "../output.ts";

const MAX_LISTED = 5;

type ExportOptions = CommonOptions & { format?: Input<"export">["format"]; loop?: number; mask: boolean };

export async function exportTo(name: string, options: ExportOptions): Promise<number> {
  await using service = await connectTo(name, options, { withElders: true });
  const format = options.format ?? (options.json ? "json" : "md");
  const loop = options.loop === undefined ? undefined : options.loop - 1;
  const { text, masked } = await service.ask("export", {
    key: service.key,
    format,
    loop,
    mask: options.mask,
  });
  await write(text);
  if (options.mask) warn(maskedSentence(masked));
  return 0;
}

/** "Masked 4 secrets: DB_PASSWORD (password), GitHub (3 tokens)." */
function maskedSentence(masked: MaskedSecrets[]): string {
  const listed = masked
    .slice(0, MAX_LISTED)
    .map(({ kind, name, count }) => `${name} (${count === 1 ? kind : formatCount(count, kind)})`);
  const rest = countMasked(masked.slice(MAX_LISTED));
  if (rest > 0) listed.push(`and ${formatNumber(rest)} more`);
  const total = formatCount(countMasked(masked), "secret");
  return listed.length > 0 ? `Masked ${total}: ${listed.join(", ")}.` : `Masked ${total}.`;
}
