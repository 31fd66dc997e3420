import type { RetryPreview } from "../../../shared/ipc/methods/resume.ts";
import { filesTouched } from "../../../shared/model/item.ts";
import type { Settings } from "../../../shared/model/settings.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import { isRequest } from "../../account/requests.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, isAbsolute } from "../../catalog/changes/places.ts";
import { subAgentsOf } from "../../catalog/changes/sub-agents.ts";
import { filesWrittenByCommand } from "../../catalog/facts/touches.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import type { OutlineLoop } from "../../stores/outline.ts";
import { MERELY_OPENED, variablesFor } from "./config-folder.ts";
import { projectObstacle } from "./launch.ts";

export async function retryPreview(
  catalog: Catalog,
  session: OpenSession,
  before: OutlineLoop,
  settings: Settings,
): Promise<RetryPreview> {
  const { source, summary, outline } = session;
  using bodies = session.openBodies();
  const sent = before.items.filter(({ kind }) => kind === "prompt");
  const prompts = sent.filter(isRequest).map(({ content }) => bodies.body(content));
  const steeringCount = sent.filter((item) => isRequest(item) && item.steering).length;
  const notes = [
    sent[0]?.label &&
      `You did not start this loop (${sent[0].label}), and only your own words are sent again.`,
    steeringCount > 0 &&
      `The prompt ends with ${formatCount(steeringCount, "message")} that you sent while the agent worked.`,
    source.forking?.kind === "tool" &&
      `The fork becomes the latest session, which \`${source.forking.continueCommand}\` opens.`,
  ];
  const changed = await filesChanged(catalog, session, outline.loops.indexOf(before));
  const project = summary.project && fullPath(summary.project);
  return {
    refusal: refusalOf(session, before, settings),
    prompt: prompts.map(({ text }) => text).join("\n\n"),
    imageCount: prompts.flatMap(({ images }) => images ?? []).length,
    changedFiles: [...new Set(changed.map((path) => relativePath(project, path)))].sort(
      (a, b) => Number(isAbsolute(a)) - Number(isAbsolute(b)) || a.localeCompare(b),
    ),
    note: notes.filter(Boolean).join(" ") || null,
  };
}

function refusalOf(
  { source, place, summary, listed }: OpenSession,
  before: OutlineLoop,
  settings: Settings,
): string | null {
  const { forking, label } = source;
  if (!forking) return `Loopscope knows no safe way to fork a session of ${label}.`;
  if (forking.kind === "none") return forking.reason;
  if (summary.keptCopy) return "This is a kept copy, and no agent would find a fork of it.";
  if (place.header.parent) return "A sub-agent is not retried on its own. Retry the loop that started it.";
  if (forking.kind === "file") return forking.refusal?.(place, before) ?? null;
  if (!variablesFor(source, place, settings)) return `Only ${label} can fork its sessions. ${MERELY_OPENED}`;
  if (listed.isSuperseded) return `${label} goes on with this session in a later file, and forks only that.`;
  return forking.refusal?.(place, before) ?? projectObstacle(place.header.project);
}

/** From this loop on, sub-agents' too. A call that never returned may have changed its file. */
async function filesChanged(catalog: Catalog, session: OpenSession, from: number): Promise<string[]> {
  const subAgents = subAgentsOf(catalog, session);
  let files = filesIn(session, (_, index) => index >= from);
  for (const subAgent of subAgents.all) {
    const { digest, summary } = subAgent;
    if (digest.loops.every((_, index) => subAgents.loopOf(subAgent, index, summary.updatedAt) < from))
      continue;
    const isSince = ({ items }: OutlineLoop, index: number): boolean =>
      subAgents.loopOf(subAgent, index, items.find(({ tool }) => tool)?.at) >= from;
    files = files.concat(filesIn(await catalog.open(subAgent.key), isSince));
  }
  return files;
}

function filesIn(
  { outline, summary }: OpenSession,
  takes: (loop: OutlineLoop, index: number) => boolean,
): string[] {
  return outline.loops
    .filter(takes)
    .flatMap(({ items }) => items.flatMap((item) => [item, ...(item.relayed ?? [])]))
    .flatMap((call) => filesTouched(call).concat(filesWrittenByCommand(call) ?? []))
    .map((path) => fullPath(path, summary.project));
}
