/** Inputs of calls in which only the whole command line shows "sunshine" to be a password. */
export const COMMANDS_AS_WORDS = [
  { command: ["mysql", "-uroot", "-psunshine"] },
  { command: "mysql", args: ["-u", "root", "-psunshine"] },
  { steps: [{ argv: ["redis-cli", "-a", "sunshine"] }] },
];
