/** A list of addresses, with whatever separates them kept, and each without its user, password and query. */
export function withoutCredentials(addresses: string, separators = /(\s+)/): string {
  return addresses
    .split(separators)
    .map((part, index) => (index % 2 === 0 ? plainAddress(part) : part))
    .join('');
}

function plainAddress(address: string): string {
  if (!address.includes('://')) return address.replace(/^.*@/, '').replace(/\?.*/, '');
  // In an address that does not parse, there is no telling where a password ends.
  if (!URL.canParse(address)) return '';
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname === '/' && !address.endsWith('/') ? '' : pathname}`;
}

/** The certificates in a PEM file, which may hold private keys too. */
export function certificatesIn(pem: string): string {
  const blocks = pem.match(/-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----[^-]+-----END \1-----/g) ?? [];
  return blocks.map((block) => `${block}\n`).join('');
}
