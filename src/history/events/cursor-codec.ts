import { type Cipher, createCipheriv, createDecipheriv, type Decipher, randomBytes } from 'node:crypto';

/** Where a follower stands: just after an event, or at 0 before the first. */
export interface Place {
  readonly position: number;
  /**
   * Of the leader's claim under which that event was added, or for a job of its transaction. A crash or a
   * restore can lose an event whose position is then used again, but never with the same mark.
   */
  readonly mark: number;
}

const blockBytes = 16;
const numberBytes = 6;

export const newMark = (): number => randomBytes(numberBytes).readUIntBE(0, numberBytes);

/**
 * Turns places into cursors and back. A cursor is one AES block: it tells a tenant nothing about how busy
 * others are, and one from another stream or installation fails to decode.
 */
export class CursorCodec {
  readonly #cipher: Cipher;
  readonly #decipher: Decipher;

  constructor(key: Buffer) {
    this.#cipher = createCipheriv('aes-256-ecb', key, null).setAutoPadding(false);
    this.#decipher = createDecipheriv('aes-256-ecb', key, null).setAutoPadding(false);
  }

  encode({ position, mark }: Place): string {
    const block = Buffer.alloc(blockBytes);
    block.writeUIntBE(position, 0, numberBytes);
    block.writeUIntBE(mark, numberBytes, numberBytes);
    return this.#cipher.update(block).toString('base64url');
  }

  decode(cursor: string): Place | undefined {
    const sealed = Buffer.from(cursor, 'base64url');
    if (sealed.length !== blockBytes) return undefined;
    const block = this.#decipher.update(sealed);
    if (block.readUInt32BE(2 * numberBytes) !== 0) return undefined;
    return { position: block.readUIntBE(0, numberBytes), mark: block.readUIntBE(numberBytes, numberBytes) };
  }
}
