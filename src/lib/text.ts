// The one place where users' bytes become text. Nothing here guesses an encoding.

// Node.js 20's own TextDecoder reads Windows-1252 as Latin-1, and so loses `€` and curly quotes.
import { getBOMEncoding, labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import { quote, refusal } from './refusal.ts';

/** The encoding that the byte order mark names, or else the one that `charset` does, if it is known. */
export function encodingOf(bytes: Uint8Array, charset = 'utf-8'): string | undefined {
  const encoding = labelToName(getBOMEncoding(bytes) ?? charset);
  // The standard gives this name to the encodings that it has withdrawn.
  return encoding === null || encoding === 'replacement' ? undefined : encoding;
}

/**
 * Reads bytes as their byte order mark says, or else as `charset` says, and drops the mark. Throws a
 * Refusal if they are not valid in that encoding. Its message starts with `subject`, such as a file's name.
 */
export function decodeText(bytes: Uint8Array, subject: string, charset = 'utf-8'): string {
  return textDecoder(subject, charset)(bytes, { isLast: true });
}

export type Decode = (bytes?: Uint8Array, options?: { readonly isLast: boolean }) => string;

/** `decodeText` for bytes that come in slices. The first must hold any mark, and a call with none ends them. */
export function textDecoder(subject: string, charset = 'utf-8'): Decode {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let encoding: string | undefined;
  return (bytes, { isLast } = { isLast: !bytes }) => {
    encoding ??= encodingOf(bytes ?? new Uint8Array(), charset);
    if (!encoding)
      throw refusal('INVALID', `${subject} has the unknown charset ${quote(charset)}. Use UTF-8.`);
    decoder ??= new TextDecoder(encoding, { fatal: true });
    try {
      return decoder.decode(bytes, { stream: !isLast });
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw refusal('INVALID', `${subject} is not ${encoding} text. Save it as UTF-8.`);
    }
  };
}

/** For looking into what must never be refused. Invalid bytes become U+FFFD, so do not store the result. */
export function decodeLeniently(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
