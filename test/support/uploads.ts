/** Posts an archive to a storage address in the form that Fission's fetcher and CLI use. */
export function postArchive(baseUrl: string, content: string | Buffer): Promise<Response> {
  const body = new FormData();
  body.append('uploadfile', new Blob([content]), 'archive.zip');
  const headers = { 'x-file-size': String(Buffer.byteLength(content)) };
  return fetch(`${baseUrl}/v1/archive`, { method: 'POST', headers, body });
}

/** Code too large for a Package's literal, which answers with the text. */
export function largeCode(text: string): string {
  return `module.exports = async () => ({ status: 200, body: '${text}' }); // ${'x'.repeat(300_000)}`;
}
