// JSON that replicas send to one another, signed with the installation's key for the path that it goes to.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Installation } from '../../cluster/installation.ts';
import { sha256 } from '../../lib/hash.ts';
import { sendJson } from '../../lib/http-listener.ts';
import { sameSecret } from '../../lib/secrets.ts';

const timeoutMs = 2000;

/** One kind of message, with its answer. */
export class SignedMessages<Message, Answer extends object> {
  readonly path: string;
  readonly #installation: Installation;
  readonly #purpose: string;
  readonly #answer: (message: Message) => Answer;

  constructor(installation: Installation, purpose: string, answer: (message: Message) => Answer) {
    this.path = `/replicas/${purpose}`;
    this.#installation = installation;
    this.#purpose = purpose;
    this.#answer = answer;
  }

  /** Resolves to nothing if the replica gives no answer. */
  async send(replicaUrl: string, message: Message): Promise<Answer | undefined> {
    // A replica can know of the leader before it has the key.
    if (!this.#installation.isLoaded) return undefined;
    const body = JSON.stringify(message);
    const hash = sha256(body);
    const headers = { authorization: `${hash} ${this.#signatureOf(hash)}` };
    try {
      const signal = AbortSignal.timeout(timeoutMs);
      const response = await fetch(replicaUrl + this.path, { method: 'POST', headers, body, signal });
      const answer = (await response.json()) as Answer;
      return response.ok ? answer : undefined;
    } catch {
      return undefined;
    }
  }

  /** The signature covers the body's hash, and is checked first, so that no stranger's body is read. */
  async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [hash = '', signature = ''] = String(request.headers.authorization).split(' ');
    const isSigned = this.#installation.isLoaded && sameSecret(signature, this.#signatureOf(hash));
    const body = isSigned ? await text(request) : undefined;
    if (body === undefined || sha256(body) !== hash)
      return sendJson(response, 403, { error: 'This is for replicas.' });
    sendJson(response, 200, this.#answer(JSON.parse(body) as Message));
  }

  #signatureOf(hash: string): string {
    return this.#installation.sign(this.#purpose, hash).toString('base64url');
  }
}
