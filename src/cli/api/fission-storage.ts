import { messageOf } from '../../lib/errors.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { quote } from '../../lib/refusal.ts';
import { Failure } from '../failure.ts';

const transferMs = 300_000;

/** Fission's storage service, at an address that the operator named, and never at one from a tenant's Package. */
export class FissionStorage {
  readonly #base: string;

  constructor(address: string) {
    if (!/^https?:\/\/[^?#]+$/.test(address) || !URL.canParse(address))
      throw new Failure(
        'usage',
        `Give the storage service as a URL that begins with http://, not ${quote(address)}.`,
      );
    this.#base = address.replace(/\/+$/, '');
  }

  urlOf(id: string): string {
    return `${this.#base}/v1/archive?${new URLSearchParams({ id })}`;
  }

  async download(id: string): Promise<Buffer> {
    return Buffer.from(await accepted(await transfer(this.urlOf(id))).arrayBuffer());
  }

  async has(id: string): Promise<boolean> {
    const response = await transfer(this.urlOf(id), { method: 'HEAD' });
    return response.status !== 404 && accepted(response).ok;
  }

  /** Resolves to the new archive's id. */
  async upload(content: Buffer<ArrayBuffer>): Promise<string> {
    const body = new FormData();
    body.append('uploadfile', new Blob([content]), 'archive');
    const headers = { 'x-file-size': String(content.length) };
    const response = await transfer(`${this.#base}/v1/archive`, { method: 'POST', headers, body });
    const answer = parseJson(await accepted(response).text());
    if (isRecord(answer) && typeof answer.id === 'string' && (await this.has(answer.id))) return answer.id;
    throw new Failure('failed', `${this.#base} did not keep the upload, as Fission's storage service would.`);
  }
}

/** A request that may carry a whole archive. */
export function transfer(url: string, init: RequestInit = {}): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(transferMs) }).catch((error: Error) => {
    throw new Failure(
      'unavailable',
      `Cannot reach ${new URL(url).origin}: ${messageOf(error.cause ?? error)}.`,
    );
  });
}

function accepted(response: Response): Response {
  if (response.ok) return response;
  const advice = response.status === 401 ? " Set internalAuth.enabled=false in Fission's chart." : '';
  throw new Failure('failed', `The storage service answered ${response.status}.${advice}`);
}
