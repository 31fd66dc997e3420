import { type CommonOptions, connectTo } from "../connection.ts";
import { printJson, write } from "../output.ts";

export async function handoff(
  name: string,
  options: CommonOptions & { loop?: number; size?: number },
): Promise<number> {
  await using service = await connectTo(name, options, { withElders: true });
  const loop = options.loop === undefined ? undefined : options.loop - 1;
  const text = await service.ask("handoff", { key: service.key, loop, size: options.size });
  await (options.json ? printJson({ text }) : write(text));
  return 0;
}
