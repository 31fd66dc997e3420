import { FolderDown } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";

/** An element accepts a drop by cancelling all three. */
const DRAG_EVENTS = ["dragenter", "dragover", "drop"] as const;

/** Opens files and folders dropped anywhere on the desktop window. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const desktop = window.loopscope;
    if (!desktop) return undefined;
    const accept = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(event.type !== "drop");
      if (event.type === "drop") for (const file of event.dataTransfer.files) desktop.openDropped(file);
    };
    const listening = new AbortController();
    for (const type of DRAG_EVENTS) window.addEventListener(type, accept, listening);
    return () => listening.abort();
  }, []);

  if (!hovering) return null;
  return (
    <div className="drop-target" role="status" onDragLeave={() => setHovering(false)}>
      <EmptyState icon={FolderDown} title="Drop a session file or a folder to open it" />
    </div>
  );
}
