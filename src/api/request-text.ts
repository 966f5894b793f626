import { isAscii } from 'node:buffer';
import { refusal } from '../lib/refusal.ts';
import { decodeText } from '../lib/text.ts';

/** A request's body as text, by its byte order mark or else by the charset of its Content-Type. */
export function decodeBody(bytes: Uint8Array, contentType?: string | null): string {
  const charset = charsetOf(contentType);
  // The Encoding standard reads this label as Windows-1252, in which no byte is invalid.
  if (/^(us-)?ascii$/i.test(charset ?? '') && !isAscii(bytes))
    throw refusal('INVALID', 'The body is not ASCII text, as its charset says. Send it with charset=utf-8.');
  return decodeText(bytes, 'The body', charset);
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
