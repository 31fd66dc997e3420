// How git says that it made no commit, in the languages that it prints.

const CLEAN_TREE = [
  "(?:nothing|no changes) (?:added )?to commit",
  "nichts zu committen",
  "rien à valider",
  "nada (?:para hacer commit|a memorizar)",
  "no hi ha res a cometre",
  "non c'è nulla di cui eseguire il commit",
  "nic do złożenia",
  "inget att checka in",
  "İşlenecek bir şey yok",
  "tidak ada yang dikomit",
  "không có gì để chuyển giao",
  "δεν υπάρχει τίποτα προς υποβολή",
  "нечего коммитить",
  "липсват каквито и да е",
  "커밋할 사항 없음",
  "无文件要提交",
  "沒有要提交的檔案",
];
/** Where there are changes but none is staged, every language has this advice. */
const ADVISES_ADD = /[(（][^()\n]{0,20}["«„]git\sadd["»“”]/;

export const NOTHING_TO_COMMIT = new RegExp(`^(?:${CLEAN_TREE.join("|")}).*|${ADVISES_ADD.source}`, "gm");
export const GIT_ERROR =
  /^(?:fatal|error|erreur|Schwerwiegend|Fehler|ödesdigert|fel|onulmaz|hata|kesalahan|(?:фатална )?грешка|(?:致命)?(?:错误|錯誤))(?:\u00a0?: |：)/im;
