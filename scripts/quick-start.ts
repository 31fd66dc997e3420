import { normalizePath, type Plugin, type Rolldown } from "vite";

// Loading its code is half of what a command such as a warm `list` takes, and every reading thread pays it again.

const BUILTIN_IMPORT = /^import (?:([\w$]+),? )?(?:(\{[^}]*\}) )?from ("node:[\w/]+");$/gm;
/** These take milliseconds to load, and most commands never call them. */
const SLOW_BUILTINS = new Set(["child_process", "crypto", "net", "v8"].map((name) => `"node:${name}"`));
const ONLY_FUNCTIONS = /^\{ ([a-z][\w$]*( as [\w$]+)?(, )?)+ \}$/;

/**
 * To import one of Node's modules is to read all its exports, and many of those load further modules when they are
 * read: `fs` alone brings in streams and readline. This has a build take only the exports that it uses.
 */
export const leanBuiltins: Plugin = {
  name: "lean-builtins",
  renderChunk: (code) =>
    code.replace(BUILTIN_IMPORT, (_, whole: string | undefined, names: string | undefined, id: string) =>
      [whole, names]
        .filter((binding) => binding !== undefined)
        .map((binding) => `const ${binding.replaceAll(" as ", ": ")} = ${builtinFor(binding, id)};`)
        .join(" "),
    ),
};

function builtinFor(binding: string, id: string): string {
  const loaded = `globalThis.process.getBuiltinModule(${id})`;
  if (!SLOW_BUILTINS.has(id)) return loaded;
  if (!binding.startsWith("{")) return `new Proxy({}, { get: (_, name) => ${loaded}[name] })`;
  return ONLY_FUNCTIONS.test(binding)
    ? `new Proxy({}, { get: (_, name) => (...args) => ${loaded}[name](...args) })`
    : loaded;
}

/**
 * Left alone, the bundler makes a chunk for each set of lazy imports that share code, and `list` loads fifty.
 * This puts all that the last module imports into a few. Each is named for the first of the modules that needs it,
 * so the earlier a module is named, the less it loads in vain.
 */
export function chunksFor(roots: Record<string, string>): Rolldown.CodeSplittingOptions {
  const names = Object.keys(roots);
  function chunkOf(id: string, context: Rolldown.ChunkingContext): string | undefined {
    const importers = new Set([id]);
    for (const next of importers)
      for (const importer of context.getModuleInfo(next)?.importers ?? []) importers.add(importer);
    const needing = names.filter((name) => importers.has(normalizePath(roots[name] ?? "")));
    return needing.at(-1) === names.at(-1) ? `for-${needing[0]}` : undefined;
  }
  return { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "quick start" }] };
}

/**
 * Has V8 compile a session's views as they load, off the page's thread, and not at the click that opens one.
 * The hint counts only ahead of all code, and Vite puts code of its own above a banner.
 */
export const eagerSessionViews: Plugin = {
  name: "eager-session-views",
  generateBundle: {
    order: "post",
    handler(_options, bundle) {
      for (const file of Object.values(bundle))
        if (
          file.type === "chunk" &&
          file.moduleIds.some((id) => /renderer[\\/](history|session)[\\/]/.test(id))
        )
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};
