import { answering } from './api.ts';
import { adminToken } from './backend.ts';
import { sharedBrowser } from './browser.ts';
import { sharedServer } from './server.ts';

export const markup = '<img src=x onerror=alert(1)>';
export const failingToLoad = `throw new Error('no database\\n${markup}');`;
export const zipFile = ({ archiveBase64 }) => ({
  name: 'code.zip',
  mimeType: 'application/zip',
  buffer: Buffer.from(archiveBase64, 'base64'),
});

/** One server and one browser for a suite, and ways to open the dashboard's pages. */
export function sharedDashboard(...serverOptions: Parameters<typeof sharedServer>) {
  const server = sharedServer(...serverOptions);
  const visit = sharedBrowser();
  const open = (path: string, options = {}, token = adminToken) =>
    visit(`${server.admin.url}${path}#token=${token}`, options);

  /** Opens a page of a new tenant's one function, which answers `first`. */
  async function openFunction(namespace: string, section = '', input = {}) {
    await server.admin.onboard(namespace);
    const fn = { namespace, name: 'hello' };
    const { url } = await server.admin.deploy({ ...fn, code: answering(`'first'`), ...input });
    return { fn, url, page: await open(`/tenants/${namespace}/functions/hello${section}`) };
  }

  return { server, visit, open, openFunction };
}
