/** Without its MCP server's name, which would fill a narrow row. */
export function shortToolName(name: string): string {
  return name.replace(/^mcp__.+?__(?=.)/, "");
}
