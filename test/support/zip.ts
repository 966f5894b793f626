import { crc32, deflateRawSync } from 'node:zlib';

export interface ZipEntry {
  name: string | Buffer;
  content?: string | Buffer;
  /** Unix file type and permissions. 0 is how Windows leaves them. */
  mode?: number;
  /** What the headers claim, where they are to lie. */
  claimedSize?: number;
  flags?: number;
}

/** Writes a zip by hand, since no library will make the broken and hostile ones that tests need. */
export function zip(entries: ZipEntry[] | Record<string, string | Buffer>): Buffer {
  const list = Array.isArray(entries)
    ? entries
    : Object.entries(entries).map(([name, content]) => ({ name, content }));
  const files: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { name, content = '', mode = 0o100644, claimedSize, flags = 0x800 } of list as ZipEntry[]) {
    const [path, data] = [Buffer.from(name), Buffer.from(content)];
    const packed = deflateRawSync(data);
    const shared = Buffer.concat([
      numbers(2, 20, flags, 8, 0, 33),
      numbers(4, crc32(data), packed.length, claimedSize ?? data.length),
      numbers(2, path.length, 0),
    ]);
    const local = Buffer.concat([numbers(4, 0x04034b50), shared, path, packed]);
    const madeBy = mode === 0 ? 20 : 0x0314;
    directory.push(
      numbers(4, 0x02014b50),
      numbers(2, madeBy),
      shared,
      numbers(2, 0, 0, 0),
      numbers(4, mode * 0x10000, offset),
      path,
    );
    files.push(local);
    offset += local.length;
  }
  const index = Buffer.concat(directory);
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, list.length, list.length),
    numbers(4, index.length, offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...files, index, ...end]);
}

function numbers(width: number, ...values: number[]): Buffer {
  const buffer = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) buffer.writeUIntLE(value, index * width, width);
  return buffer;
}
