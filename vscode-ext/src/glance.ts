const blank = String.raw`(?:\s|\\[nrt\r\n])`;
const opening = new RegExp(String.raw`(?:send|save)(?:${blank}*[[$%{]|${blank}+["'\x60])|vars${blank}*\{|#!\[|destination\s*=\s*@`);
const clause = new RegExp(String.raw`(?:\(${blank}*source|(?<!\b(?:const|let|var) |[._])destination)${blank}*=(?![=>])`);
const metadata = /set_(?:tx|account)_meta\s*\(/;

/** A quick look at the text of a file that can hold scripts. The server decides whether it does. */
export function mayHoldScript(name: string, text: string): boolean {
  const has = (key: string): boolean => new RegExp(`\\b${key}["']?\\s*:`).test(text);
  if (/\.(?:ya?ml|json)$/i.test(name)) {
    return (has("script") && (has("transactions") || has("plain"))) || (has("numscripts") && has("content"));
  }
  if (/\.(?:mdx?|markdown)$/i.test(name)) {
    return /(?:```|~~~)\s*numscript/i.test(text);
  }
  return metadata.test(text) || (opening.test(text) && clause.test(text));
}
