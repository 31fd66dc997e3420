/** Stands between the items of a list, since a quoted name may hold a comma. */
export const LIST_SEPARATOR = "\0";
export const HERE_STRING = /(?<![^\s=(;])@(?<quote>['"])[ \t]*\r?\n[^]*?(?:(?<=\n)\k<quote>@|$)/;

const CMDLET =
  /^(get|set|add|clear|out|new|remove|move|copy|rename|test|write|select|push|pop|tee)-[a-z]{4,}$/i;
/** Cmd has these too, and quotes much as PowerShell does. */
const WINDOWS_ONLY = /^(del|erase|copy|move|ren)$/i;
/** Other systems have programs of these names. */
const ALIAS = /^(rm|mv|cp|tee|cd|ri|mi|cpi|rni|ni|sc|ac)$/i;
const PARAMETER_OR_LIST =
  /^-(force|recurse|(literal|file)?path|destination|newname|(item)?type|value|whatif|erroraction|ea)$|^[^{]*\.\w+,/i;
const PIECE = new RegExp(
  [
    HERE_STRING,
    /<#[^]*?(?:#>|$)|(?<!\S)#.*/,
    /'(?:[^']|'')*'?|"(?:[^"`]|`[^]|"")*"?/,
    /`\r?\n|`[^]|\$\{[^}\n]{0,200}\}|[ \t]{0,20},\s*|[\\{}]/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Few logs say which shell ran a command, so its words have to. */
export function isPowerShell([program = "", ...rest]: string[]): boolean {
  if (CMDLET.test(program) || WINDOWS_ONLY.test(program)) return true;
  return ALIAS.test(program) && rest.some((word) => PARAMETER_OR_LIST.test(word));
}

/** The same words as a POSIX shell would quote them. Each brace of a block becomes a word. */
export function quotedAsPosix(script: string): string {
  return script.replace(PIECE, (piece) => {
    const [first = ""] = piece.trimStart();
    if (first === "@") return "''";
    if (first === ",") return LIST_SEPARATOR;
    if (first === "{" || first === "}") return ` ${first} `;
    if (/^(<?#|`\r?\n)/.test(piece)) return " ";
    const text = /['"]/.test(first) ? piece.slice(1, -1).replaceAll(first + first, first) : piece;
    return `"${text.replace(/["\\]/g, "\\$&")}"`;
  });
}
