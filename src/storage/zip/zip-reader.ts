import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { codeOf, messageOf } from '../../lib/errors.ts';
import { Pacer } from '../../lib/pacer.ts';
import { quote, Refusal, refusal } from '../../lib/refusal.ts';
import { FileWindow, windowBytes } from './file-window.ts';
import {
  entryOf,
  type Listed,
  TreeCheck,
  type UnzipLimits,
  unusableZip,
  type ZipEntry,
} from './zip-entry.ts';
import { looksLikeZip } from './zip-format.ts';

const chunkBytes = 256 * 1024;
const maxLinkBytes = 1024;
const localHeaderBytes = 30;

/** Lends `use` a zip whose index is sound and within the limits. Anything wrong with the zip is a Refusal. */
export async function readZip<T>(
  path: string,
  limits: UnzipLimits,
  use: (zip: ZipReader) => Promise<T>,
): Promise<T> {
  const file = await open(path);
  try {
    const window = new FileWindow(file);
    const { size } = await file.stat();
    if (size === 0) throw refusal('INVALID', 'The archive is an empty file.');
    if (!looksLikeZip(await window.bytes(0, 4)))
      throw refusal('INVALID', 'The archive is not a zip. Send the code as one .zip file.');
    const index = await readIndex(window, size, limits).catch((error: unknown) => {
      throw explain(error);
    });
    const zip = new ZipReader(
      window,
      index.sort((a, b) => a.headerStart - b.headerStart),
    );
    const [tree, pacer] = [new TreeCheck(limits), new Pacer()];
    let end = 0;
    for (const entry of index) {
      if (entry.headerStart < end) throw unusableZip('its entries overlap, as those of a zip bomb do');
      entry.dataStart = await findData(window, entry, size);
      end = entry.dataStart + entry.packedSize;
      if (entry.kind === 'link' && entry.size <= maxLinkBytes)
        entry.target = (await zip.read(entry)).toString();
      tree.add(entry);
      await pacer.pause();
    }
    return await use(zip);
  } finally {
    await file.close();
  }
}

async function readIndex(window: FileWindow, size: number, limits: UnzipLimits): Promise<Listed[]> {
  const options = { decodeStrings: false, validateEntrySizes: false };
  const zip = await yauzl.fromRandomAccessReaderPromise(window, size, options);
  if (zip.entryCount > limits.maxEntries)
    throw unusableZip(`it has more than ${limits.maxEntries} entries`, 'TOO_LARGE');
  const index: Listed[] = [];
  const pacer = new Pacer();
  let bytes = 0;
  for await (const record of zip.eachEntry()) {
    // These are only claims, but reading stops at the first byte beyond one.
    bytes += record.uncompressedSize;
    if (bytes > limits.maxUnpackedBytes)
      throw unusableZip(`it unpacks to more than ${limits.maxUnpackedBytes} bytes`, 'TOO_LARGE');
    index.push(entryOf(record));
    await pacer.pause();
  }
  return index;
}

async function findData(window: FileWindow, entry: Listed, fileSize: number): Promise<number> {
  if (entry.headerStart + localHeaderBytes > fileSize) throw damaged(entry, 'it is cut off');
  const header = await window.bytes(entry.headerStart, localHeaderBytes);
  if (header.readUInt32LE(0) !== 0x04034b50) throw damaged(entry, 'its header is missing');
  const start = entry.headerStart + localHeaderBytes + header.readUInt16LE(26) + header.readUInt16LE(28);
  if (start + entry.packedSize > fileSize) throw damaged(entry, 'it is cut off');
  return start;
}

/** A failure of the disk is not the zip's fault, and stays as it is. */
function explain(error: unknown): unknown {
  if (error instanceof Refusal || (error instanceof Error && 'syscall' in error)) return error;
  return unusableZip(`it is cut off or damaged (${messageOf(error)})`);
}

function damaged({ name }: Listed, how: string): Refusal {
  return unusableZip(`${quote(name)} is damaged (${how})`);
}

function understated({ name }: Listed): Refusal {
  return unusableZip(`${quote(name)} is larger than its header says`, 'TOO_LARGE');
}

export class ZipReader {
  /** In the order of their data, which is the quickest to read them in. */
  readonly entries: readonly ZipEntry[];
  readonly #window: FileWindow;
  readonly #pacer = new Pacer();

  constructor(window: FileWindow, entries: readonly ZipEntry[]) {
    this.#window = window;
    this.entries = entries;
  }

  /** The entry's bytes as they lie in the zip. */
  async *packed({ dataStart, packedSize }: ZipEntry): AsyncGenerator<Buffer> {
    for (let done = 0; done < packedSize; done += windowBytes) {
      yield await this.#window.bytes(dataStart + done, Math.min(windowBytes, packedSize - done));
    }
  }

  /** The entry's real bytes, held to the size and checksum that the index gives. */
  async *content(entry: ZipEntry): AsyncGenerator<Buffer> {
    let [size, crc] = [0, 0];
    try {
      for await (const chunk of entry.isDeflated && entry.packedSize > 0
        ? this.#inflate(entry)
        : this.packed(entry)) {
        size += chunk.length;
        if (size > entry.size) throw understated(entry);
        // For an empty buffer, zlib may answer 0 rather than the running value.
        if (chunk.length > 0) crc = crc32(chunk, crc);
        yield chunk;
      }
    } catch (error) {
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw understated(entry);
      throw codeOf(error)?.startsWith('Z_') ? damaged(entry, messageOf(error)) : error;
    }
    if (size < entry.size) throw damaged(entry, 'it is shorter than its header says');
    if (crc !== entry.crc) throw damaged(entry, 'its checksum is wrong');
  }

  /** All of an entry at once, for one whose size the caller has checked. */
  async read(entry: ZipEntry): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.content(entry)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  async *#inflate(entry: ZipEntry): AsyncGenerator<Buffer> {
    if (entry.packedSize > windowBytes || entry.size > chunkBytes) {
      // A failure reaches the reader through the last stream.
      yield* pipeline(this.packed(entry), createInflateRaw({ chunkSize: chunkBytes }), () => {});
      return;
    }
    // For a small file, a stream costs ten times what inflating does.
    const room = Math.max(64, entry.size + 1);
    const packed = await this.#window.bytes(entry.dataStart, entry.packedSize);
    yield inflateRawSync(packed, { chunkSize: room, maxOutputLength: room });
    await this.#pacer.pause();
  }
}
