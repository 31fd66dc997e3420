import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A prompt with this word is never answered, which keeps its loop running. */
export const STALL = "stall-forever";
const ANSWER = "Noted.";

function anthropicEvents() {
  const usage = { input_tokens: 100, output_tokens: 2 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: "mock",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: ANSWER } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function openAiEvents() {
  const id = `resp_${randomUUID()}`;
  const item = {
    type: "message",
    id: `msg_${randomUUID()}`,
    role: "assistant",
    content: [{ type: "output_text", text: ANSWER }],
  };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", output_index: 0, item },
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 100, output_tokens: 2, total_tokens: 102 } },
    },
  ];
}

/** Speaks Anthropic's Messages and OpenAI's Responses API on loopback, and keeps what it was sent. */
export async function startMockModel() {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { pathname } = new URL(request.url, "http://mock");
    const events = { "/v1/messages": anthropicEvents, "/v1/responses": openAiEvents }[pathname]?.();
    if (!events) return void response.writeHead(404).end();
    requests.push(body);
    if (body.includes(STALL)) return;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
