import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const blockBytes = 16;

/**
 * Turns log positions into cursors and back. A cursor is one AES block under a key that lives as long
 * as the log: it tells a tenant nothing about how busy others are, and one from another log, process
 * or replica fails to decode.
 */
export class CursorCodec {
  readonly #key = randomBytes(blockBytes);
  readonly #cipher = createCipheriv('aes-128-ecb', this.#key, null).setAutoPadding(false);
  readonly #decipher = createDecipheriv('aes-128-ecb', this.#key, null).setAutoPadding(false);

  encode(position: number): string {
    const block = Buffer.alloc(blockBytes);
    block.writeDoubleBE(position, 8);
    return this.#cipher.update(block).toString('base64url');
  }

  decode(cursor: string): number | undefined {
    const sealed = Buffer.from(cursor, 'base64url');
    if (sealed.length !== blockBytes) return undefined;
    const block = this.#decipher.update(sealed);
    return block.readBigUInt64BE(0) === 0n ? block.readDoubleBE(8) : undefined;
  }
}
