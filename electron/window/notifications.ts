import { Notification } from "electron";
import type { Alert } from "../../shared/model/attention.ts";
import { notificationText } from "./notification-text.ts";

// A notification that is garbage-collected no longer reports its click.
const latestOfSession = new Map<string, Notification>();

/** Shows the alert in place of any earlier one about the same session. */
export function notify(alert: Alert, onClick: () => void): void {
  latestOfSession.get(alert.key)?.close();
  const notification = new Notification(notificationText(alert, process.platform));
  latestOfSession.set(alert.key, notification);
  notification.on("click", onClick).show();
}
