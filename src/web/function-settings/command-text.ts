/** One argument on each line, or JSON where lines would not give the same command back. */
export function commandText(command: readonly string[]): string {
  const [lines, json] = [command.join('\n'), JSON.stringify(command)];
  return JSON.stringify(commandIn(lines)) === json ? lines : json;
}

export function commandIn(text: string): string[] {
  return jsonListIn(text) ?? text.split('\n').filter(Boolean);
}

function jsonListIn(text: string): string[] | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return Array.isArray(parsed) ? parsed.map(String) : undefined;
  } catch {
    return undefined;
  }
}
