// One saved request with its answer, and how it is sent. Recording and replaying share this.
export interface SavedRequest {
  readonly title: string;
  /** The admin's unless given. */
  readonly token?: string;
  readonly port?: 'router';
  readonly method?: string;
  readonly path: string;
  readonly json?: unknown;
  /** A form whose `archive` is in base64 here. */
  readonly form?: Record<string, string>;
  /** A zip as the whole body, in base64. */
  readonly zip?: string;
  /** For a subscription: how many events to read. */
  readonly events?: number;
  /** The keys, at any depth, whose values differ from run to run. Only their type is kept. */
  readonly varying?: readonly string[];
  /** For an answer whose lists may grow in a later release. */
  readonly listsMayGrow?: true;
}

export interface Answer {
  readonly status: number;
  readonly body: unknown;
}

export interface Exchange extends SavedRequest {
  readonly answer: Answer;
}

export interface Target {
  readonly api: string;
  readonly router: string;
  readonly adminToken: string;
}

export async function answerTo(request: SavedRequest, target: Target): Promise<Answer> {
  const { token = target.adminToken, port = 'api', json, events, varying = [] } = request;
  const body = bodyOf(request);
  const response = await fetch(target[port] + request.path, {
    method: request.method ?? (body ? 'POST' : 'GET'),
    headers: {
      ...(port === 'api' && { authorization: `Bearer ${token}` }),
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...(events && { accept: 'text/event-stream' }),
    },
    body,
  });
  const whole = events ? await firstEvents(response, events) : await response.text();
  const text = whole.replaceAll(target.api, 'http://api').replaceAll(target.router, 'http://router');
  const isJson = events || response.headers.get('content-type')?.includes('json');
  const masked = (key: string, value: unknown) =>
    varying.includes(key) && value !== null ? `<${typeof value}>` : value;
  return { status: response.status, body: isJson ? JSON.parse(text, masked) : text };
}

function bodyOf({ json, form, zip }: SavedRequest): string | FormData | Buffer | undefined {
  if (!form) return zip ? Buffer.from(zip, 'base64') : JSON.stringify(json);
  const data = new FormData();
  for (const [name, value] of Object.entries(form)) {
    if (name === 'archive') data.set(name, new Blob([Buffer.from(value, 'base64')]), 'code.zip');
    else data.set(name, value);
  }
  return data;
}

/** As the text of a JSON list. */
async function firstEvents(response: Response, count: number): Promise<string> {
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    const events = text.match(/(?<=^data: ).+(?=\n)/gm) ?? [];
    if (events.length >= count) return `[${events.slice(0, count)}]`;
  }
  throw new Error(`The subscription ended early: ${text}`);
}
