import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { isDnsSubdomain } from '../cluster/names.ts';
import { quote } from '../lib/refusal.ts';

const example = 'shop.example.com';

/** A host name as a person typed it, in the one spelling that browsers send; or why it is none. */
export function readDomainName(typed: string): { readonly host: string } | { readonly problem: string } {
  const refused = (cause: string) => ({ problem: `${quote(typed)} ${cause}` });
  const [, scheme, name = '', rest = ''] = /^(?:([a-z]+):\/\/)?([^/\\?#]*)(.*)$/is.exec(typed.trim()) ?? [];
  // The text is not repeated, since it may hold a password.
  if (name.includes('@')) return { problem: `A domain has no user name or @. Give one such as ${example}.` };
  // Punycode takes time with the square of the length.
  if (name.length > 1000) return refused('is too long for a host name, which has at most 253 characters.');
  if (scheme !== undefined && !/^(http|ws)s?$/i.test(scheme))
    return refused(`is not a web address. Give a host name, such as ${example}.`);
  if (name === '') return refused(`has no host name. Give one such as ${example}.`);
  if (name.includes('*')) return refused('is a wildcard. Add each name by itself.');
  // Browsers also take such spellings as 0x7f.1 for addresses.
  const host = domainToASCII(name.replace(/:\d*$/, '')).replace(/\.$/, '');
  if (isIP(name) || isIP(host.replace(/^\[|\]$/g, '')))
    return refused('is an IP address, and a domain must be a name.');
  if (/:\d*$/.test(name)) return refused("has a port. Leave it out: a domain is served on the router's.");
  if (rest !== '' && rest !== '/')
    return refused('has a path. Leave it out: a domain is served from its root.');
  if (host.length > 253) return refused(`has ${host.length} characters; the most is 253.`);
  if (host.split('.').some((label) => label.length > 63))
    return refused('has a part of over 63 characters between its dots.');
  if (!isDnsSubdomain(host) || /[\s%]/.test(name))
    return refused(
      'is not a host name: use letters, digits and hyphens, with single dots between the parts.',
    );
  return host.includes('.') ? { host } : refused(`is not a full name. Give one such as ${example}.`);
}
