import { asString } from "../../files/json-value.ts";
import { readSideObject } from "../../stores/side-file.ts";
import type { Header } from "../../stores/outline.ts";
import type { SessionPlace } from "../source.ts";
import { subagentMetaFile, titleFile } from "./layout.ts";
import { namedTaskKey } from "./teammates.ts";

export function sidePaths({ path, header }: SessionPlace): string[] {
  if (header.parent) return header.own?.isInline ? [] : [subagentMetaFile(path)];
  return header.own?.hasCustomTitle ? [] : [titleFile(path)];
}

export function applySideFiles(place: SessionPlace): Header {
  const { header } = place;
  const [path] = sidePaths(place);
  const side = path === undefined ? undefined : readSideObject(path);
  if (!side) return header;
  if (!header.parent) return { ...header, title: asString(side.customTitle)?.trim() || header.title };
  const { childName } = header.parent;
  const parentAgentId = asString(side.parentAgentId);
  return {
    ...header,
    agent: asString(side.agentType) ?? null,
    parent: {
      id: parentAgentId ? `agent-${parentAgentId}` : header.parent.id,
      callId: asString(side.toolUseId),
      childName: childName && namedTaskKey(side.name ?? side.agentType, childName),
    },
  };
}
