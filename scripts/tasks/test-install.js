import { npm } from "../set-up/checkout.js";

npm(["run", "e2e", "--", "--config=test/install", ...process.argv.slice(2)]);
