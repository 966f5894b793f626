import { isAscii } from 'node:buffer';
import { refusal } from '../lib/refusal.ts';
import { type Decode, decodeText, textDecoder } from '../lib/text.ts';

/** Reads a request's body as text, by its byte order mark or else by the charset of its Content-Type. */
export function bodyDecoder(contentType: string | undefined): Decode {
  const charset = charsetOf(contentType);
  const decode = textDecoder('The body', charset);
  // The Encoding standard reads this label as Windows-1252, in which no byte is invalid.
  if (!/^(us-)?ascii$/i.test(charset ?? '')) return decode;
  return (bytes) => {
    if (!bytes || isAscii(bytes)) return decode(bytes);
    throw refusal('INVALID', 'The body is not ASCII text, as its charset says. Send it with charset=utf-8.');
  };
}

/** Respells a form's escapes, such as `%E9`, in UTF-8. `URLSearchParams` reads no other, and refuses nothing. */
export function withUtf8Escapes(form: string, subject: string, contentType?: string | null): string {
  const charset = charsetOf(contentType);
  return form.replace(/(?:%[89a-f][\da-f])+/gi, (escapes) =>
    encodeURIComponent(decodeText(Buffer.from(escapes.replaceAll('%', ''), 'hex'), subject, charset)),
  );
}

function charsetOf(contentType?: string | null): string | undefined {
  return /;\s*charset="?([^\s";,]+)/i.exec(contentType ?? '')?.[1];
}
