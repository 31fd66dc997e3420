import "./dialog.css";
import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button.tsx";
import { closeOverlay } from "./overlay.ts";

type ModalProps = {
  label: string;
  className: string;
  /** Whether a click outside closes it. Escape always does. */
  closesEasily: boolean;
  children: ReactNode;
};

/** The browser's own modal dialog, which traps the focus and gives it back. `data-autofocus` gets it first. */
export function Modal({ label, className, closesEasily, children }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`modal ${className}`}
      aria-label={label}
      closedby={closesEasily ? "any" : "closerequest"}
      onCancel={(event) => {
        event.preventDefault();
        closeOverlay();
      }}
    >
      {children}
    </dialog>
  );
}

type DialogProps = {
  title: string;
  wide?: boolean;
  /** The buttons of a dialog that asks for a decision. */
  actions?: ReactNode;
  children: ReactNode;
};

export function Dialog({ title, wide, actions, children }: DialogProps): ReactNode {
  return (
    <Modal label={title} className={wide ? "dialog dialog-wide" : "dialog"} closesEasily={!actions}>
      <div className="dialog-title">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={closeOverlay} />
      </div>
      {/* Where there is nothing to decide, the arrow keys scroll at once. */}
      <div
        className="dialog-body"
        role="group"
        aria-label="Contents"
        {...(!actions && { tabIndex: 0, "data-autofocus": true })}
      >
        {children}
      </div>
      {actions && <div className="dialog-actions">{actions}</div>}
    </Modal>
  );
}
