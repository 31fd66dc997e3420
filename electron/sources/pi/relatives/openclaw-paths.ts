export const IN_SESSIONS = /[\\/]agents[\\/]([^\\/]+)[\\/]sessions[\\/][^\\/]+$/;
export const ARCHIVE = /\.jsonl\.(reset|deleted)\.([^\\/]+)$/;

export function isOpenClawPath(path: string): boolean {
  return IN_SESSIONS.test(path) || ARCHIVE.test(path);
}
