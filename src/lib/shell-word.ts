/** Text as one word of a command that someone will paste into a shell. */
export const shellWord = (text: string): string =>
  /^[\w./:=,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
