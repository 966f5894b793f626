/** Whether a host name or address, with or without brackets, means this machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Whether nobody on the way to this URL could read or change what is sent. */
export function isSafeForSecrets(url: string): boolean {
  const { protocol, hostname = '' } = URL.canParse(url) ? new URL(url) : {};
  return protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname));
}
