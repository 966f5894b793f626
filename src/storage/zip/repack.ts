import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { windowBytes } from './file-window.ts';
import { madeOnUnix, unixTypes, unusableZip, utf8Flag, type ZipEntry } from './zip-entry.ts';
import type { ZipReader } from './zip-reader.ts';

const version = 20;
const maxPlainCount = 0xffff;
const maxPlainBytes = 0xfffffffe;

/**
 * Writes entries of a zip to a new one, with UTF-8 names and Unix modes. Their data is copied still
 * compressed, which yazl cannot do, so the result is about as large as the original and quick to make.
 */
export async function repack(zip: ZipReader, entries: readonly ZipEntry[], path: string): Promise<void> {
  try {
    await pipeline(inBatches(pieces(zip, entries)), createWriteStream(path, { mode: 0o600 }));
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

async function* pieces(zip: ZipReader, entries: readonly ZipEntry[]): AsyncGenerator<Buffer> {
  const placed: [entry: ZipEntry, start: number][] = [];
  let position = 0;
  for (const original of entries) {
    const text = Buffer.from(original.target);
    const isCopied = original.kind === 'file' && original.size > 0;
    const entry = isCopied
      ? original
      : { ...original, isDeflated: false, crc: crc32(text), size: text.length, packedSize: text.length };
    placed.push([entry, position]);
    const name = nameOf(entry);
    const header = Buffer.concat([numbers(4, 0x04034b50), description(entry, name), name]);
    position += header.length + entry.packedSize;
    if (position > maxPlainBytes) throw tooLarge();
    yield header;
    yield* isCopied ? zip.packed(entry) : [text];
  }
  let indexBytes = 0;
  for (const [entry, start] of placed) {
    const record = indexRecord(entry, start);
    indexBytes += record.length;
    yield record;
  }
  yield ending(entries.length, position, indexBytes);
}

function tooLarge(): Error {
  return unusableZip('it must be rewritten, which works only below 4 GB', 'TOO_LARGE');
}

function nameOf({ name, kind }: ZipEntry): Buffer {
  return Buffer.from(kind === 'folder' ? `${name}/` : name);
}

/** The fields that an entry's header and its record in the index share. */
function description(entry: ZipEntry, name: Buffer): Buffer {
  if (entry.size > maxPlainBytes) throw tooLarge();
  return Buffer.concat([
    numbers(2, version, utf8Flag, entry.isDeflated ? 8 : 0),
    numbers(4, entry.modified, entry.crc, entry.packedSize, entry.size),
    numbers(2, name.length, 0),
  ]);
}

function indexRecord(entry: ZipEntry, start: number): Buffer {
  const name = nameOf(entry);
  const mode = unixTypes[entry.kind] | (entry.kind !== 'file' || entry.isExecutable ? 0o755 : 0o644);
  return Buffer.concat([
    numbers(4, 0x02014b50),
    numbers(1, version, madeOnUnix),
    description(entry, name),
    numbers(2, 0, 0, 0, 0, mode),
    numbers(4, start),
    name,
  ]);
}

function ending(count: number, indexStart: number, indexBytes: number): Buffer {
  const zip64 = [
    numbers(4, 0x06064b50),
    numbers(8, 44),
    numbers(2, 45, 45),
    numbers(8, 0, count, count, indexBytes, indexStart),
    numbers(4, 0x07064b50, 0),
    numbers(8, indexStart + indexBytes),
    numbers(4, 1),
  ];
  const plainCount = Math.min(count, maxPlainCount);
  return Buffer.concat([
    ...(plainCount === maxPlainCount ? zip64 : []),
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, plainCount, plainCount),
    numbers(4, indexBytes, indexStart),
    numbers(2, 0),
  ]);
}

/** Little-endian, each `width` bytes wide. */
function numbers(width: number, ...values: number[]): Buffer {
  const buffer = Buffer.allocUnsafe(width * values.length).fill(0);
  for (const [index, value] of values.entries()) buffer.writeUIntLE(value, index * width, Math.min(width, 6));
  return buffer;
}

async function* inBatches(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const batch: Buffer[] = [];
  let bytes = 0;
  for await (const piece of source) {
    batch.push(piece);
    bytes += piece.length;
    if (bytes < windowBytes) continue;
    yield Buffer.concat(batch.splice(0));
    bytes = 0;
  }
  yield Buffer.concat(batch);
}
