import { expect } from 'vitest';
import { digestOf } from '../../src/code/content-hash.ts';
import { sha256 } from '../../src/lib/hash.ts';
import { type Api, answering } from './api.ts';
import { zipped } from './builds.ts';

const differenceQuery = `query ($manifest: JSON!, $prune: Boolean, $adopt: Boolean) {
  manifestDifference(manifest: $manifest, prune: $prune, adopt: $adopt) {
    steps { kind action name mutation input needsCode changes { field from to } }
    problems { code path message }
    remarks { message }
  }
}`;

export const usualCode = answering('1');

type Code = string | Record<string, string>;

const codeInput = (code: Code) => (typeof code === 'string' ? { code } : zipped(code));

async function codeDigestOf(code: Code): Promise<string> {
  if (typeof code === 'string') return sha256(code);
  const files = Object.keys(code).map(
    (name) => ({ name, kind: 'file', target: '', isExecutable: false }) as const,
  );
  return digestOf(files, ({ name }) => [Buffer.from(code[name])]);
}

/** One tenant's part of a manifest, applied through the API. A function has `code`: a text, or files by name. */
export class TenantManifest {
  constructor(
    readonly api: Api,
    readonly tenant: string,
  ) {}

  async difference(contents, options = {}) {
    const functions = {};
    for (const name of Object.keys(contents.functions ?? {})) {
      const { code = usualCode, ...fn } = contents.functions[name];
      const language = fn.environment ? undefined : 'NODEJS';
      functions[name] = fn.image ? fn : { language, codeDigest: await codeDigestOf(code), ...fn };
    }
    const manifest = { name: this.tenant, tenants: { [this.tenant]: { ...contents, functions } } };
    return this.api.send(differenceQuery, { manifest, ...options });
  }

  /** Each as `path: message`. */
  async problems(contents, options = {}): Promise<string[]> {
    const { problems } = await this.difference(contents, options);
    return problems.map(({ path, message }) => `${path.slice(2).join('.')}: ${message}`);
  }

  /** Resolves to the step's user errors. Its code is not loaded unless `check` says so. */
  async send({ mutation, input, needsCode, name }, contents, check = false) {
    const type = `${mutation[0].toUpperCase()}${mutation.slice(1)}Input`;
    const code = needsCode && codeInput(contents.functions[name].code ?? usualCode);
    const checking = /^(create|update)Function/.test(mutation) && (input.check || !check) && { check };
    const query = `mutation ($input: ${type}!) { ${mutation}(input: $input) { userErrors { code message } } }`;
    return (await this.api.send(query, { input: { ...input, ...code, ...checking } })).userErrors;
  }

  /** Sends the steps, after which there must be no difference. Resolves to them, in words. */
  async apply(contents, options = {}): Promise<string[]> {
    const { steps, problems } = await this.difference(contents, options);
    expect(problems).toEqual([]);
    for (const step of steps) expect(await this.send(step, contents), inWords(step)).toEqual([]);
    expect(await this.difference(contents, options)).toMatchObject({ steps: [], problems: [] });
    return steps.map(inWords);
  }
}

/** Such as `UPDATE FUNCTION hello (memory, public)`. */
export function inWords({ action, kind, name, changes }): string {
  const fields = action === 'UPDATE' ? ` (${changes.map(({ field }) => field).join(', ')})` : '';
  return `${action} ${kind} ${name}${fields}`;
}
