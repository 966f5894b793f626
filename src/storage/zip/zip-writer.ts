// Writes zips with UTF-8 names and Unix modes. Unlike yazl, it takes data that is already compressed, and
// has only one entry in hand at a time.
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { windowBytes } from './file-window.ts';
import { madeOnUnix, unixTypes, utf8Flag, type ZipEntry } from './zip-entry.ts';

/** What is known of an entry before its data has been read. */
export type Named = Pick<ZipEntry, 'name' | 'kind' | 'isExecutable' | 'modified'>;
type Header = Named & Pick<ZipEntry, 'isDeflated' | 'crc' | 'size' | 'packedSize'>;
export type Member = readonly [header: Header, packed: Iterable<Buffer> | AsyncIterable<Buffer>];

const [plainVersion, zip64Version] = [20, 45];
/** A count, size or position from these on is in one of Zip64's wider fields. */
const [maxPlainCount, maxPlainBytes] = [0xffff, 0xffffffff];

/** A member whose content is at hand. It is stored as it is, unless it is also given deflated. */
export function wholeMember(named: Named, content: Buffer, deflated?: Buffer): Member {
  const { name, kind, isExecutable, modified } = named;
  const [packed, isDeflated] = [deflated ?? content, deflated !== undefined];
  const [crc, size, packedSize] = [crc32(content), content.length, packed.length];
  return [{ name, kind, isExecutable, modified, isDeflated, crc, size, packedSize }, [packed]];
}

/** Takes each member only when the one before is written. If it fails, it leaves no file. */
export async function writeZip(
  members: Iterable<Member> | AsyncIterable<Member>,
  path: string,
): Promise<void> {
  try {
    await pipeline(inBatches(pieces(members)), createWriteStream(path, { mode: 0o600 }));
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

async function* pieces(members: Iterable<Member> | AsyncIterable<Member>): AsyncGenerator<Buffer> {
  const placed: [header: Header, start: number][] = [];
  let position = 0;
  for await (const [header, packed] of members) {
    placed.push([header, position]);
    const { shared, nameAndExtra } = description(header);
    const local = Buffer.concat([numbers(4, 0x04034b50), ...shared, ...nameAndExtra]);
    position += local.length + header.packedSize;
    yield local;
    yield* packed;
  }
  let indexBytes = 0;
  for (const [header, start] of placed) {
    const record = indexRecord(header, start);
    indexBytes += record.length;
    yield record;
  }
  yield ending(placed.length, position, indexBytes);
}

/** The fields that an entry's own header and its record in the index share. Only the index has its start. */
function description(header: Header, ...start: number[]) {
  const name = Buffer.from(header.kind === 'folder' ? `${header.name}/` : header.name);
  const wide = [header.size, header.packedSize, ...start];
  const isWide = Math.max(...wide) >= maxPlainBytes;
  const narrow = (value: number): number => (isWide ? maxPlainBytes : value);
  const version = isWide ? zip64Version : plainVersion;
  const extra = isWide ? [numbers(2, 1, 8 * wide.length), numbers(8, ...wide)] : [];
  const shared = [
    numbers(2, version, utf8Flag, header.isDeflated ? 8 : 0),
    numbers(4, header.modified, header.crc, narrow(header.packedSize), narrow(header.size)),
    numbers(2, name.length, isWide ? 4 + 8 * wide.length : 0),
  ];
  return { version, narrow, shared, nameAndExtra: [name, ...extra] };
}

function indexRecord(header: Header, start: number): Buffer {
  const { version, narrow, shared, nameAndExtra } = description(header, start);
  const mode = unixTypes[header.kind] | (header.kind !== 'file' || header.isExecutable ? 0o755 : 0o644);
  return Buffer.concat([
    numbers(4, 0x02014b50),
    numbers(1, version, madeOnUnix),
    ...shared,
    numbers(2, 0, 0, 0, 0, mode),
    numbers(4, narrow(start)),
    ...nameAndExtra,
  ]);
}

function ending(count: number, indexStart: number, indexBytes: number): Buffer {
  const zip64 = [
    numbers(4, 0x06064b50),
    numbers(8, 44),
    numbers(2, zip64Version, zip64Version),
    numbers(8, 0, count, count, indexBytes, indexStart),
    numbers(4, 0x07064b50, 0),
    numbers(8, indexStart + indexBytes),
    numbers(4, 1),
  ];
  const plainCount = Math.min(count, maxPlainCount);
  return Buffer.concat([
    ...(plainCount === maxPlainCount || indexStart >= maxPlainBytes ? zip64 : []),
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, plainCount, plainCount),
    numbers(4, indexBytes, Math.min(indexStart, maxPlainBytes)),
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
