import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import type { Launch } from "../../../shared/ipc/methods/resume.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { inert } from "../../../shared/text/inert.ts";
import { startProgram } from "../../programs/start-program.ts";
import { type CommonOptions, connectTo } from "../connection.ts";
import { plain, printJson, printLines, warn } from "../output.ts";
import { onSignals, statusOf } from "../signals.ts";

type Ready = Extract<Launch, { kind: "ready" }>;

export async function resume(
  name: string,
  options: CommonOptions & { prompt?: string; force?: boolean },
): Promise<number> {
  await using service = await connectTo(name, options);
  const launch = await service.ask("prepareLaunch", { key: service.key, prompt: options.prompt });
  if (options.json) return printJson(launch).then(() => 0);
  assertReady(launch, options.prompt ? "prompt" : null);
  if (launch.openReason && !options.force)
    throw new ProblemError("refused", launch.openReason, "Use --force to open it all the same.");
  await service[Symbol.asyncDispose]();
  return runHere(launch);
}

export async function fork(name: string, options: CommonOptions & { before: number }): Promise<number> {
  await using service = await connectTo(name, options);
  const made = await service.ask("fork", { key: service.key, loop: options.before - 1 });
  if (made.note) warn(made.note);
  if (options.json) return printJson(made).then(() => 0);
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : ["", heading, ...lines.map((line) => `  ${plain(line)}`)];
  await printLines([
    plain(`${made.key} ends before loop ${options.before}: ${made.path}`),
    ...section("Open it with:", made.resume ? [made.resume] : []),
    ...section("The prompt was:", made.prompt ? made.prompt.split("\n") : []),
    ...section("Changed from that loop on, and not taken back:", made.changedFiles),
  ]);
  return 0;
}

export async function handOver(
  name: string,
  options: CommonOptions & { to: string; loop?: number },
): Promise<number> {
  await using service = await connectTo(name, options, { withElders: true });
  const { key, ask } = service;
  const prompt = await ask("handoff", { key, loop: options.loop && options.loop - 1 });
  const launch = await ask("prepareLaunch", { key, tool: options.to, prompt });
  if (options.json) return printJson(launch).then(() => 0);
  await printLines([inert(prompt), ""]);
  assertReady(launch, "note");
  if (!process.stdin.isTTY)
    throw new ProblemError(
      "refused",
      "Nothing was sent.",
      "Run it in a terminal, where it can ask you first.",
    );
  if (!(await confirm(`Send this to ${options.to}?`))) throw new ProblemError("refused", "Nothing was sent.");
  await service[Symbol.asyncDispose]();
  return runHere(launch);
}

/** A command to copy never holds the text that was to be sent, so `unsent` names that. */
function assertReady(launch: Launch, unsent: "prompt" | "note" | null): asserts launch is Ready {
  if (launch.kind === "ready") return;
  const lead = unsent ? `Run this, and then paste the ${unsent}` : "The command is";
  throw new ProblemError("refused", launch.reason, launch.command ? `${lead}: ${launch.command}` : undefined);
}

async function confirm(question: string): Promise<boolean> {
  using lines = createInterface(process.stdin, process.stderr);
  return /^y/i.test(await lines.question(`${question} [y/N] `).catch(() => ""));
}

async function runHere({ words: [program = "", ...args], folder, env }: Ready): Promise<number> {
  using resources = new DisposableStack();
  const agent = await startProgram(program, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  // The terminal gives Ctrl-C to the agent as well.
  onSignals(resources, (signal) => signal === "SIGINT" || agent.kill(signal));
  const [code, signal] = (await once(agent, "exit")) as [number | null, NodeJS.Signals];
  return code ?? statusOf(signal);
}
