import type { Dispatcher } from 'undici';
import type { Clock } from '../../lib/clock.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { retryAfterMs } from '../../lib/retry-after.ts';
import { decodeText } from '../../lib/text.ts';

export interface Answer {
  readonly status: number;
  readonly message: string | undefined;
  readonly warnings: readonly string[];
  readonly retryAfterMs: number | undefined;
}

const mostBodyBytes = 64 * 1024;
/** Every event of the tenant stores these texts again. */
const mostCharacters = 500;
const mostWarnings = 5;

/** The status alone decides. A body that is too large, or is not the JSON that we know, only adds nothing. */
export async function readAnswer(response: Dispatcher.ResponseData, clock: Clock): Promise<Answer> {
  const { message, warnings } = await fieldsOf(response);
  return {
    status: response.statusCode,
    message: shortText(message),
    warnings: (Array.isArray(warnings) ? warnings : [])
      .flatMap((each) => shortText(each) ?? [])
      .slice(0, mostWarnings),
    retryAfterMs: retryAfterMs(response.headers['retry-after'], clock.now()),
  };
}

async function fieldsOf({ body, headers }: Dispatcher.ResponseData): Promise<Record<string, unknown>> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of body) {
      length += chunk.length;
      if (length > mostBodyBytes) return {};
      chunks.push(chunk);
    }
    const charset = /charset="?([\w-]+)/i.exec(String(headers['content-type']))?.[1];
    const fields = parseJson(decodeText(Buffer.concat(chunks), 'The answer', charset));
    return isRecord(fields) ? fields : {};
  } catch {
    return {};
  }
}

function shortText(value: unknown): string | undefined {
  const characters = typeof value === 'string' ? [...value.trim()] : [];
  if (characters.length > mostCharacters) characters.splice(mostCharacters - 1, Infinity, '…');
  return characters.join('') || undefined;
}
