import { crc32, deflateRawSync } from 'node:zlib';

export interface ZipEntry {
  name: string | Buffer;
  content?: string | Buffer;
  /** Unix file type and permissions. 0 is how Windows leaves them. */
  mode?: number;
  /** What the headers claim, where they are to lie. */
  claimedSize?: number;
  claimedCrc?: number;
  flags?: number;
  /** The day of January 1980 on which it was changed. */
  day?: number;
  /** 0 stores the content, and anything else deflates it. */
  method?: number;
  /** Points at the data of the entry before it, as the entries of an overlapping bomb do. */
  overlaps?: boolean;
}

export type ZipContents = ZipEntry[] | Record<string, string | Buffer>;

const inZip64 = 0xffffffff;

export function link(name: string, target: string): ZipEntry {
  return { name, content: target, mode: 0o120777 };
}

/** Writes a zip by hand, since no library will make the broken and hostile ones that tests need. */
export function zip(entries: ZipContents, { zip64 = false } = {}): Buffer {
  const list: ZipEntry[] = Array.isArray(entries)
    ? entries
    : Object.entries(entries).map(([name, content]) => ({ name, content }));
  const files: Buffer[] = [];
  const directory: Buffer[] = [];
  let [start, offset] = [0, 0];
  for (const entry of list) {
    const { name, content = '', mode = 0o100644, flags = 0x800, method = 8, day = 1 } = entry;
    const [path, data] = [Buffer.from(name), Buffer.from(content)];
    const packed = method === 0 ? data : deflateRawSync(data, { level: 1 });
    const sizes = [packed.length, entry.claimedSize ?? data.length];
    const extra = zip64
      ? Buffer.concat([numbers(2, 1, 16), numbers(8, ...sizes.toReversed())])
      : Buffer.alloc(0);
    const shared = Buffer.concat([
      numbers(2, zip64 ? 45 : 20, flags, method, 0, 32 + day),
      numbers(4, entry.claimedCrc ?? crc32(data), ...(zip64 ? [inZip64, inZip64] : sizes)),
      numbers(2, path.length, extra.length),
    ]);
    if (!entry.overlaps) {
      const local = Buffer.concat([numbers(4, 0x04034b50), shared, path, extra, packed]);
      files.push(local);
      [start, offset] = [offset, offset + local.length];
    }
    const madeBy = mode === 0 ? 20 : 0x0314;
    directory.push(
      numbers(4, 0x02014b50),
      numbers(2, madeBy),
      shared,
      numbers(2, 0, 0, 0),
      numbers(4, mode * 0x10000, start),
      path,
      extra,
    );
  }
  const index = Buffer.concat(directory);
  const end64 = [
    numbers(4, 0x06064b50, 44, 0),
    numbers(2, 45, 45),
    numbers(8, 0, list.length, list.length, index.length, offset),
    numbers(4, 0x07064b50, 0, offset + index.length, 0, 1),
  ];
  const count = zip64 ? 0xffff : list.length;
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, count, count),
    numbers(4, index.length, zip64 ? inZip64 : offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...files, index, ...(zip64 ? end64 : []), ...end]);
}

function numbers(width: number, ...values: number[]): Buffer {
  const buffer = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) buffer.writeUIntLE(value, index * width, Math.min(width, 6));
  return buffer;
}
