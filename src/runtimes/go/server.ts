import { createServer, type IncomingMessage, type Server } from 'node:http';
import { json } from 'node:stream/consumers';

const V1_PATH = '/specialize';
const V2_PATH = '/v2/specialize';
const V1_CODE_PATH = '/userfunc/user';

export interface LauncherOptions {
  /** Rejects with a message for the function's author. */
  load(codePath: string, entrypoint: string): Promise<void>;
  /** On TCP, other pods can reach the host, and only the fetcher beside it may choose its code. */
  loopbackOnly: boolean;
}

type Answer = [status: number, text: string];

/** Speaks Fission's specialize protocol, with one attempt, until the function takes over the socket. */
export function createLauncherServer({ load, loopbackOnly }: LauncherOptions): Server {
  let attempted = false;
  let failed = false;

  async function answer(request: IncomingMessage): Promise<Answer> {
    const [path] = (request.url ?? '').split('?');
    if (request.method === 'POST' && (path === V1_PATH || path === V2_PATH)) return specialize(request, path);
    if (failed) return [500, 'The function failed to load.'];
    return path === '/healthz' ? [200, 'ok'] : [500, 'This host has no function loaded yet.'];
  }

  async function specialize(request: IncomingMessage, path: string): Promise<Answer> {
    if (!attempted && loopbackOnly && !/^(::1$|(::ffff:)?127\.)/.test(request.socket.remoteAddress ?? '')) {
      return [403, 'Only a loopback peer may specialize this host.'];
    }
    const target =
      path === V1_PATH
        ? { codePath: V1_CODE_PATH, entrypoint: '', variables: {}, style: undefined }
        : await readTarget(request);
    // Checked after the body has arrived, with no await before the claim, so that one of two racers wins.
    if (attempted) return [400, 'This host has already been specialized.'];
    if (!target) return [400, 'Expected JSON with a filepath and, optionally, a functionName.'];
    attempted = true;
    Object.assign(process.env, target.variables);

    try {
      if (target.style)
        throw new Error(`Go has no style ${JSON.stringify(target.style)}. Use --style fission.`);
      await load(target.codePath, target.entrypoint);
      return [202, ''];
    } catch (error) {
      failed = true;
      const { message } = error as Error;
      console.error('The function failed to load:', message);
      return [500, message];
    }
  }

  return createServer(async (request, response) => {
    const [status, text] = await answer(request);
    // A connection that stayed open would bring later calls here, and not to the function.
    response.writeHead(status, {
      Connection: 'close',
      'Content-Type': 'text/plain; charset=utf-8',
      'Content-Length': Buffer.byteLength(text),
    });
    response.end(text);
  });
}

async function readTarget(request: IncomingMessage) {
  const body = (await json(request).catch(() => undefined)) as Record<string, unknown> | undefined;
  const codePath = body?.filepath;
  const entrypoint = body?.functionName ?? '';
  if (typeof codePath !== 'string' || codePath === '' || typeof entrypoint !== 'string') return undefined;
  return { codePath, entrypoint, variables: body?.variables, style: body?.style };
}
