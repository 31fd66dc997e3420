await import("../../test/bench/run.ts");
