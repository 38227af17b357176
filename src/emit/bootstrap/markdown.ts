/** The fence is longer than any run of backticks inside, so no text can close it. */
export function codeBlock(language: string, lines: readonly string[]): string {
  const text = lines.join('\n');
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function commands(...lines: readonly string[]): string {
  return codeBlock('sh', lines);
}
