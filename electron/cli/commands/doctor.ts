import type { DoctorReport } from "../../../shared/model/library.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { describeUnknownTypes } from "../../../shared/text/unknown-types.ts";
import { type CommonOptions, connect } from "../connection.ts";
import { plain, printJson, printLines, styled } from "../output.ts";

const MAX_MISSING_LISTED = 5;

export async function doctor(options: CommonOptions): Promise<number> {
  await using service = await connect(options);
  const report = await service.ask("doctor", {});
  if (options.json) await printJson(report);
  else {
    const section = (heading: string, lines: string[]): string[] => [
      "",
      styled("bold", heading),
      ...(lines.length > 0 ? lines : ["none"]).map((line) => `  ${plain(line)}`),
    ];
    await printLines([
      `Loopscope ${report.version}, ${report.system}`,
      `Own data: ${plain(report.dataDir)}`,
      ...section("Folders", folderLines(report)),
      ...section("Sessions", report.sources.map(sourceLine)),
      ...section("Unreadable files", report.unreadable),
      ...section(
        "Sessions with faults",
        report.damaged.map(({ key, faults, first }) => `${key}: ${formatCount(faults, "fault")}. ${first}`),
      ),
      ...section(
        "Unknown line types",
        report.sources.flatMap(({ name, unknownTypes }) =>
          Object.keys(unknownTypes).length > 0 ? `${name}: ${describeUnknownTypes(unknownTypes)}` : [],
        ),
      ),
    ]);
  }
  return 0;
}

function sourceLine({ name, sessions, relatives }: DoctorReport["sources"][number]): string {
  const shares = Object.entries(relatives).map(([label, count]) => `${count} of ${label}`);
  return `${name.padEnd(12)} ${sessions}${shares.length > 0 ? ` (${shares.join(", ")})` : ""}`;
}

/** Most of the usual folders belong to tools that are not installed, so they matter only when nothing was found. */
function folderLines({ folders, sources }: DoctorReport): string[] {
  const missing = folders.filter(({ found }) => !found);
  return [
    ...folders.filter(({ found }) => found).map(({ path }) => `found    ${path}`),
    ...(missing.length > MAX_MISSING_LISTED && sources.some(({ sessions }) => sessions > 0)
      ? [`missing  ${formatCount(missing.length, "folder")}, which --json lists`]
      : missing.map(({ path }) => `missing  ${path}`)),
  ];
}
