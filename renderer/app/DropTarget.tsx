import { FolderDown } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";

/** Opens files and folders dropped anywhere on the desktop window. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const desktop = window.loopscope;
    if (!desktop) return undefined;
    const listening = new AbortController();
    const onFiles = (type: "dragover" | "drop", handle: (files: FileList) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setHovering(type === "dragover");
        handle(event.dataTransfer.files);
      };
      window.addEventListener(type, listener, listening);
    };
    onFiles("dragover", () => {});
    onFiles("drop", (files) => [...files].forEach((file) => desktop.openDropped(file)));
    return () => listening.abort();
  }, []);

  if (!hovering) return null;
  return (
    <div className="drop-target" role="status" onDragLeave={() => setHovering(false)}>
      <EmptyState icon={FolderDown} title="Drop a session file or a folder to open it" />
    </div>
  );
}
