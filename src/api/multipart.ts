import { rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream';
import busboy, { type Busboy } from 'busboy';
import { messageOf } from '../lib/errors.ts';
import { quote, Refusal, refusal } from '../lib/refusal.ts';
import { receiveFile } from '../storage/spool.ts';

/** Fields are held in memory, so all together may be no longer than one. Parts may be neither file nor field. */
const limits = { files: 1, fields: 64, fieldSize: 256 * 1024, parts: 128 };

export interface ReceivedForm {
  /** The values of a field that is repeated are joined by commas, as a header's are. */
  readonly fields: Record<string, string>;
  /** What the client called its file, without any folder. */
  readonly filename: string | undefined;
}

export function isMultipart({ headers }: IncomingMessage): boolean {
  return /^multipart\//i.test(headers['content-type'] ?? '');
}

/**
 * Streams a form's one file to `path`, and resolves to the rest of the form. If it rejects, there is no
 * file, and the rest of the request is read and dropped so that the client can hear the answer.
 */
export async function receiveMultipartFile(
  request: IncomingMessage,
  field: string,
  path: string,
  maxBytes: number,
): Promise<ReceivedForm> {
  const form = parserOf(request, field);
  const fields = new Map<string, string>();
  let fieldsLength = 0;
  let writing: Promise<void> | undefined;
  let filename: string | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      const invalid = (message: string): void => reject(refusal('INVALID', message, field));
      form.on('file', (name, content, info) => {
        // The form reports the same error, and may do so before anything reads this file.
        content.on('error', () => {});
        if (name !== field) return invalid(`The file belongs in the field "${field}", not ${quote(name)}.`);
        filename = info.filename;
        writing = receiveFile(content, path, maxBytes);
        writing.catch(reject);
      });
      // busboy decodes a field by its part's charset, and hides the bytes. Only the result shows a failure.
      form.on('field', (name = '', value: string | undefined, { valueTruncated }) => {
        fieldsLength += value?.length ?? 0;
        if (valueTruncated || fieldsLength > limits.fieldSize)
          return reject(
            refusal(
              'TOO_LARGE',
              `The field ${quote(name)} is too long. A form's fields may have ${limits.fieldSize} bytes in all.`,
              name,
            ),
          );
        if (value === undefined || value.includes('\uFFFD'))
          return reject(refusal('INVALID', `The field ${quote(name)} is not UTF-8 text.`, name));
        const [earlier, text] = [fields.get(name), value.replace(/^\uFEFF/, '')];
        fields.set(name, earlier ? `${earlier},${text}` : text);
      });
      form.on('filesLimit', () => invalid('Send one file only.'));
      form.on('fieldsLimit', () => invalid(`The form has more than ${limits.fields} fields.`));
      form.on('partsLimit', () => invalid(`The form has more than ${limits.parts} parts.`));
      form.on('error', (error) => invalid(`The form cannot be read: ${messageOf(error)}.`));
      form.on('finish', resolve);
      finished(request, (error) => error && invalid('The upload was cut off.'));
      request.pipe(form);
    });
    if (!writing) throw refusal('INVALID', `The form has no file in the field "${field}".`, field);
    await writing;
    return { fields: Object.fromEntries(fields), filename };
  } catch (error) {
    request.unpipe(form).resume();
    form.destroy(error instanceof Refusal ? error : new Error(messageOf(error)));
    await writing?.catch(() => {});
    await rm(path, { force: true });
    throw error;
  }
}

function parserOf({ headers }: IncomingMessage, field: string): Busboy {
  const expected = refusal('INVALID', `Send multipart/form-data, with the file in the field "${field}".`);
  if (!/^multipart\/form-data\b/i.test(headers['content-type'] ?? '')) throw expected;
  try {
    return busboy({ headers, limits, defParamCharset: 'utf8' });
  } catch {
    throw expected;
  }
}
