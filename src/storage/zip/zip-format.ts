export function looksLikeZip(start: Uint8Array): boolean {
  return start[0] === 0x50 && start[1] === 0x4b && (start[2] === 3 || start[2] === 5);
}

/** What people send in a zip's place, by the bytes that mark it and their position. */
const otherFormats: readonly [description: string, mark: string, position?: number][] = [
  ['a gzip file, such as a .tar.gz', '\x1f\x8b'],
  ['a tar archive', 'ustar', 257],
  ['a bzip2 file', 'BZh'],
  ['an xz file', '\xfd7zXZ'],
  ['a Zstandard file', '\x28\xb5\x2f\xfd'],
  ['a 7z archive', '7z\xbc\xaf'],
  ['a RAR archive', 'Rar!'],
  ['one part of a split archive', 'PK\x07\x08'],
];

/** Says what a file is instead, from its first 512 bytes, unless it is a zip. */
export function whyNotZip(start: Buffer): string | undefined {
  if (looksLikeZip(start)) return undefined;
  if (start.length === 0) return 'The archive is an empty file.';
  const text = start.toString('latin1');
  const [description] = otherFormats.find(([, mark, position]) => text.startsWith(mark, position)) ?? [];
  return `The archive is ${description ? `${description}, ` : ''}not a zip. Send the code as one .zip file.`;
}
