import type { WebContents } from "electron";
import { CHANNELS } from "../../shared/ipc/channels.ts";
import type { AppEvent } from "../../shared/ipc/events.ts";

/** Sends events to the page. A page that starts later asks for the state, so only one-off events wait for it. */
export class PageEvents {
  #page: WebContents | null = null;
  readonly #waiting: AppEvent[] = [];

  /** Call it once the page listens. */
  connect(page: WebContents): void {
    this.#page = page;
    for (const event of this.#waiting.splice(0)) this.send(event);
  }

  send(event: AppEvent): void {
    const page = this.#page;
    if (page && !page.isDestroyed() && !page.isCrashed()) page.send(CHANNELS.event, JSON.stringify(event));
    else if (event.type === "navigate" || event.type === "message") this.#waiting.push(event);
  }
}
