import { Readable } from 'node:stream';
import type { S3 } from '@aws-sdk/client-s3';
import type { Installation } from '../../cluster/installation.ts';
import { codeOf, messageOf } from '../../lib/errors.ts';
import type { Basics } from '../../lib/index.ts';
import { refusal } from '../../lib/refusal.ts';
import { whenAborted } from '../../lib/signals.ts';
import { type ArchiveKey, type ArchiveStore, isArchiveId, type StoredArchive } from './archive-store.ts';
import type { S3Location } from './s3-location.ts';

/** With all its attempts, a request may take half a minute, and a second more for each 256 KB that it moves. */
const deadlineMs = (bytes: number): number => 30_000 + Math.ceil(bytes / 256);

const noCredentials =
  'the server has no STORAGE_S3_ACCESS_KEY_ID, and got no credentials from an AWS role or profile';

/** Archives in a bucket. Each is written by one request, so a failed write leaves nothing behind. */
export class S3ArchiveStore implements ArchiveStore {
  readonly #basics: Basics;
  readonly #location: S3Location;
  readonly #installation: Pick<Installation, 'id'>;
  #client: Promise<S3> | undefined;

  constructor(basics: Basics, location: S3Location, installation: Pick<Installation, 'id'>) {
    this.#basics = basics;
    this.#location = location;
    this.#installation = installation;
  }

  async put(key: ArchiveKey, read: () => Readable, size: number): Promise<void> {
    const { PutObjectCommand } = await import('@aws-sdk/client-s3');
    // The client would wait for the rest of a body that has failed.
    const unreadable = new AbortController();
    // It never repeats a request whose body is a stream. So it is given an empty body, which each attempt replaces.
    const command = new PutObjectCommand({
      ...this.#objectOf(key),
      Body: Buffer.alloc(0),
      ContentLength: size,
    });
    const withStream =
      <Args extends { request: unknown }, Result>(next: (args: Args) => Promise<Result>) =>
      (args: Args): Promise<Result> => {
        const body = read().on('error', (error) => unreadable.abort(error));
        return next({ ...args, request: { ...(args.request as object), body } }).finally(() =>
          body.destroy(),
        );
      };
    command.middlewareStack.addRelativeTo(withStream, {
      relation: 'before',
      toMiddleware: 'httpSigningMiddleware',
    });
    await this.#request((s3, options) => s3.send(command, options), size, unreadable);
  }

  async open(key: ArchiveKey): Promise<Readable | undefined> {
    const object = this.#objectOf(key);
    const found = await this.#request((s3, options) =>
      s3.getObject(object, options).catch((error: Error) => {
        if (error.name !== 'NoSuchKey') throw error;
      }),
    );
    const content = found?.Body;
    if (!(content instanceof Readable)) return undefined;
    const cancel = this.#basics.clock.after(deadlineMs(found?.ContentLength ?? 0), () =>
      content.destroy(new Error('The S3 archive store took too long to send the archive.')),
    );
    return content.once('close', cancel);
  }

  async *list(namespaceUid?: string): AsyncGenerator<StoredArchive> {
    const root = this.#prefixOf();
    const query = { Bucket: this.#location.bucket, Prefix: this.#prefixOf(namespaceUid) };
    let next: string | undefined;
    do {
      const page = await this.#request((s3, options) =>
        s3.listObjectsV2({ ...query, ContinuationToken: next }, options),
      );
      for (const { Key = '', LastModified, Size = 0 } of page.Contents ?? []) {
        const [folder, id = '', ...deeper] = Key.slice(root.length).split('/');
        if (!folder || !isArchiveId(id) || deeper.length > 0 || !LastModified) continue;
        yield { key: { namespaceUid: folder, id }, storedAt: LastModified.getTime(), bytes: Size };
      }
      next = page.NextContinuationToken;
    } while (next);
  }

  async delete(key: ArchiveKey): Promise<void> {
    const object = this.#objectOf(key);
    await this.#request((s3, options) => s3.deleteObject(object, options));
  }

  async deleteAll(namespaceUid: string): Promise<void> {
    // One by one, since servers disagree on the checksum that a batch needs.
    for await (const { key } of this.list(namespaceUid)) await this.delete(key);
  }

  #prefixOf(namespaceUid?: string): string {
    if (namespaceUid === '') throw new Error('An archive belongs to a namespace that exists.');
    return `${[this.#location.folders, this.#installation.id, namespaceUid ?? []].flat().join('/')}/`;
  }

  #objectOf({ namespaceUid, id }: ArchiveKey): { Bucket: string; Key: string } {
    return { Bucket: this.#location.bucket, Key: this.#prefixOf(namespaceUid) + id };
  }

  /** A failure is logged in full. Callers, who may be tenants, hear its kind but no address or key. */
  async #request<T>(
    send: (s3: S3, options: { abortSignal: AbortSignal }) => Promise<T>,
    bytes = 0,
    attempt = new AbortController(),
  ): Promise<T> {
    const { clock, log, signal } = this.#basics;
    this.#client ??= connect(this.#location);
    const s3 = await this.#client;
    const stop = (): void => attempt.abort(new Error('the server is stopping'));
    const cancel = clock.after(deadlineMs(bytes), () => attempt.abort(new Error('no answer in time')));
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    try {
      // The client does not heed the signal while it waits for credentials.
      const givenUp = whenAborted(attempt.signal).then(() => Promise.reject(attempt.signal.reason));
      return await Promise.race([send(s3, { abortSignal: attempt.signal }), givenUp]);
    } catch (thrown) {
      const { aborted, reason } = attempt.signal;
      const error: unknown = aborted ? reason : thrown;
      const { endpoint, bucket } = this.#location;
      log.warn({ endpoint, bucket, error: messageOf(error) }, 'an S3 request failed');
      const kind = codeOf(error) ?? (!aborted && error instanceof Error ? error.name : messageOf(error));
      const cause = kind === 'CredentialsProviderError' ? noCredentials : kind;
      throw refusal('UNAVAILABLE', `The S3 archive store cannot be used: ${cause}.`);
    } finally {
      cancel();
      signal.removeEventListener('abort', stop);
    }
  }
}

/** The library is large, so a server that stores on disk never loads it. */
async function connect({ endpoint, region, credentials }: S3Location): Promise<S3> {
  const { S3 } = await import('@aws-sdk/client-s3');
  // With a limit, one tenant's slow downloads could hold every connection.
  const agent = { maxSockets: Number.POSITIVE_INFINITY };
  return new S3({
    endpoint,
    region,
    credentials: credentials && { ...credentials },
    // For throttling, 5xx answers and broken connections. Its waits add up to well under the deadline.
    maxAttempts: 5,
    forcePathStyle: endpoint !== undefined,
    // Only our settings say where requests go, whatever AWS profile the machine has.
    ignoreConfiguredEndpointUrls: true,
    defaultsMode: 'legacy',
    // Many S3 servers lack the newer checksums, and each Package has its own.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // It would write to the console, and failures are logged already.
    logger: { debug() {}, info() {}, warn() {}, error() {} },
    requestHandler: { httpAgent: agent, httpsAgent: agent },
  });
}
