import { isAscii, isUtf8 } from 'node:buffer';
import yauzl, { type Entry } from 'yauzl';
import { quote, type Refusal, refusal } from '../../lib/refusal.ts';

export interface UnzipLimits {
  readonly maxUnpackedBytes: number;
  readonly maxEntries: number;
}

export interface ZipEntry {
  /** A relative path with `/` between its parts and no empty, `.` or `..` part. The root's is empty. */
  readonly name: string;
  readonly kind: 'file' | 'folder' | 'link';
  /** Where a link points. Empty for the other kinds. */
  readonly target: string;
  /** Undefined if the zip has no Unix modes. */
  readonly isExecutable: boolean | undefined;
  /** Whether every unzip reads its name and mode as they are meant. */
  readonly isPortable: boolean;
  readonly isDeflated: boolean;
  readonly crc: number;
  readonly size: number;
  readonly packedSize: number;
  readonly headerStart: number;
  readonly dataStart: number;
  /** Its date and time, as MS-DOS packs them into four bytes. */
  readonly modified: number;
}

/** An entry as the index has it. The rest is filled in, since a copy of each would double the index's memory. */
export type Listed = ZipEntry & { dataStart: number; target: string };

export const utf8Flag = 0x800;
export const madeOnUnix = 3;
export const unixTypes = { file: 0o100000, folder: 0o040000, link: 0o120000 } as const;
const typeMask = 0o170000;
const dosFolder = 0x10;
const maxNameBytes = 1024;
const maxPartBytes = 255;

export function unusableZip(cause: string, code: 'INVALID' | 'TOO_LARGE' = 'INVALID'): Refusal {
  return refusal(code, `The zip cannot be unpacked: ${cause}.`);
}

/** What a record of the zip's index means, whichever system wrote it. */
export function entryOf(record: Entry): Listed {
  const written = decodeName(record);
  const name = cleanName(written);
  if (record.isEncrypted()) throw unusableZip('it is encrypted. Zip the code without a password');
  if (!record.canDecodeFileData())
    throw unusableZip(
      `${quote(name)} uses compression method ${record.compressionMethod}. Zip it with Deflate`,
    );

  const mode = record.externalFileAttributes >>> 16;
  const isMarkedFolder =
    (record.externalFileAttributes & dosFolder) !== 0 || (mode & typeMask) === unixTypes.folder;
  const isFolder = written.endsWith('/') || (isMarkedFolder && record.uncompressedSize === 0);
  const kind = isFolder ? 'folder' : (mode & typeMask) === unixTypes.link ? 'link' : 'file';
  if (name === '' && !isFolder) throw unusableZip('an entry has no name');

  const access = isFolder ? 0o755 : 0o444;
  const hasPlainMode =
    record.versionMadeBy >> 8 === madeOnUnix && (mode & (0o177000 | access)) === (unixTypes[kind] | access);
  const hasPlainName =
    record.fileNameRaw.equals(Buffer.from(isFolder ? `${name}/` : name)) &&
    (isAscii(record.fileNameRaw) || (record.generalPurposeBitFlag & utf8Flag) !== 0);
  return {
    name,
    kind,
    isExecutable: mode === 0 ? undefined : (mode & 0o111) !== 0,
    isPortable: hasPlainMode && hasPlainName,
    isDeflated: record.compressionMethod !== 0,
    crc: record.crc32,
    size: record.uncompressedSize,
    packedSize: record.compressedSize,
    headerStart: record.relativeOffsetOfLocalHeader,
    modified: record.lastModFileDate * 0x10000 + record.lastModFileTime,
    dataStart: 0,
    target: '',
  };
}

/** macOS and Info-ZIP write UTF-8 without saying so, and CP437 text is hardly ever valid UTF-8. */
function decodeName({ fileNameRaw, extraFields }: Entry): string {
  return yauzl.getFileNameLowLevel(isUtf8(fileNameRaw) ? utf8Flag : 0, fileNameRaw, extraFields, false);
}

function cleanName(written: string): string {
  const parts = partsOf(written);
  if (/^(\/|[a-z]:\/)/i.test(written) || parts.includes('..'))
    throw unusableZip(`the entry ${quote(written)} leads outside it`);
  if (written.includes('\0')) throw unusableZip(`the name ${quote(written)} has a null character`);
  const bytes = Buffer.byteLength(written);
  if (
    bytes > maxNameBytes ||
    (bytes > maxPartBytes && parts.some((part) => Buffer.byteLength(part) > maxPartBytes))
  )
    throw unusableZip(`the name ${quote(written)} is too long`);
  return parts.join('/');
}

function partsOf(path: string): string[] {
  return path.split('/').filter((part) => part !== '' && part !== '.');
}

/** A target may climb only at its start: after any other segment, which might be a link, `..` could be anywhere. */
export function linkStaysInside(name: string, target: string): boolean {
  const segments = partsOf(target);
  const climbs = segments.lastIndexOf('..') + 1;
  const onlyAtStart = segments.slice(0, climbs).every((segment) => segment === '..');
  return /^[^/\0][^\0]*$/.test(target) && onlyAtStart && climbs < partsOf(name).length;
}

/** Takes entries one by one, and refuses the first that would not make one tree with those before it. */
export class TreeCheck {
  readonly #files = new Set<string>();
  readonly #folders = new Set<string>();
  readonly #maxFolders: number;

  constructor(limits: UnzipLimits) {
    this.#maxFolders = limits.maxEntries;
  }

  add({ name, kind, target }: ZipEntry): void {
    if (kind === 'link' && !linkStaysInside(name, target))
      throw unusableZip(`the link ${quote(name)} leads outside it`);
    if (kind !== 'folder') {
      if (this.#files.has(name)) throw unusableZip(`two entries have the same name, ${quote(name)}`);
      if (this.#folders.has(name)) throw clash(name);
      this.#files.add(name);
    }
    let folder = kind === 'folder' ? name : parentOf(name);
    for (; folder !== '' && !this.#folders.has(folder); folder = parentOf(folder)) {
      if (this.#files.has(folder)) throw clash(folder);
      this.#folders.add(folder);
    }
    // One entry with a deep name makes hundreds of folders.
    if (this.#folders.size > this.#maxFolders)
      throw unusableZip(`it has more than ${this.#maxFolders} folders`, 'TOO_LARGE');
  }
}

function clash(name: string): Refusal {
  return unusableZip(`${quote(name)} is both a file and a folder`);
}

function parentOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}
