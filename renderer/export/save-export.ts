import type { Input, Output } from "../../shared/ipc/contract.ts";
import { call, isDesktop } from "../ipc/client.ts";

/** Saves through the desktop's dialog, or as a browser download. Null when the person cancelled. */
export async function saveExport(request: Input<"export">): Promise<Output<"saveExport">> {
  if (isDesktop) return call("saveExport", request);
  const { fileName, text, maskedCount } = await call("export", request);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
  return { fileName, maskedCount };
}
