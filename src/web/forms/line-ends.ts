// Editors and text areas turn every line end into LF, so one key would change each line of a file from Windows.

export const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Gives edited text back the CRLF that it had, if it had no other kind of line end. */
export const withLineEndsOf = (before: string, edited: string): string =>
  before.includes('\r\n') && !/(?<!\r)\n/.test(before) ? edited.replace(/\r?\n/g, '\r\n') : edited;
