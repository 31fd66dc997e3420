// npm moves to the package's folder, and the user's paths start where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../../dist/node/bin.js");
