import type { Input } from "../../../shared/ipc/contract.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { warn, write } from "../output.ts";

type ExportOptions = CommonOptions & { format?: Input<"export">["format"]; loop?: number; mask: boolean };

export async function exportTo(name: string, options: ExportOptions): Promise<number> {
  await using service = await connectTo(name, options);
  const format = options.format ?? (options.json ? "json" : "md");
  const loop = options.loop === undefined ? undefined : options.loop - 1;
  const { text, maskedCount } = await service.ask("export", {
    key: service.key,
    format,
    loop,
    mask: options.mask,
  });
  await write(text);
  if (options.mask) warn(`Masked ${formatCount(maskedCount, "secret")}.`);
  return 0;
}
