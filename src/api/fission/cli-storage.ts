import type { IncomingMessage, ServerResponse } from 'node:http';
import { sendJson } from '../../lib/http-listener.ts';
import { receiveArchive, sendArchive } from '../archive-transfer.ts';
import { answeringRefusals } from '../refusal-answers.ts';
import type { Services } from '../services.ts';

/** `/v1/archive`, as Fission's CLI uses it. The CLI sends no credentials here. */
export function serveCliStorage(
  services: Services,
  query: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { cli } = services.archives;
  const id = new URLSearchParams(query).get('id');
  return answeringRefusals(response, async () => {
    switch (request.method) {
      case 'POST': {
        const { maxArchiveBytes } = services.limits;
        const added = await receiveArchive(services, request, maxArchiveBytes, (path) => cli.add(path));
        return sendJson(response, 200, { id: added });
      }
      case 'GET':
        return id ? sendArchive(response, await cli.open(id)) : sendJson(response, 200, await cli.ids());
      case 'HEAD': {
        const found = (await cli.open(id ?? ''))?.destroy();
        // Told `s3`, the CLI would record the bucket's public address, which a private bucket refuses.
        return void response.writeHead(found ? 200 : 404, { 'x-fission-storagetype': 'local' }).end();
      }
      case 'DELETE':
        return (await cli.delete(id ?? '')) ? sendJson(response, 200, {}) : sendArchive(response, undefined);
      default: {
        const allow = 'GET, HEAD, POST, DELETE';
        return sendJson(response, 405, { error: `Use one of ${allow}.` }, { allow });
      }
    }
  });
}
