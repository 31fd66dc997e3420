export const CRAB_META = {
  agent: "crab",
  created_by: "user",
  created_at: "2026-06-10T01:20:07+00:00",
  title: "",
  uptime_secs: 3,
};

export const exchange = (prompt: string, reply = "Done.") => [
  { role: "user", content: prompt },
  { role: "assistant", content: reply },
];
