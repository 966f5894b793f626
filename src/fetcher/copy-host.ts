import { cpSync, existsSync } from 'node:fs';
import { StartError } from '../lib/errors.ts';
import { packageFile } from '../lib/package-root.ts';

/** `tenantry copy-host`: the init container that brings a language's host into a stock language image. */
export function copyHost([language = '', destination]: string[]): void {
  const source = packageFile(`dist/runtimes/${language}`);
  if (!/^[a-z]+$/.test(language) || !existsSync(source) || !destination) {
    throw new StartError('Usage: tenantry copy-host LANGUAGE DIRECTORY');
  }
  cpSync(source, destination, { recursive: true });
}
