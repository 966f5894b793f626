// Steps in words: the difference before an apply, and the summary after it.
import { contentKinds } from '../../manifests/steps.ts';
import { count } from '../terminal/format.ts';
import { bold, dim, green, oneLine, red, type Text, yellow } from '../terminal/text.ts';
import type { Step } from './compare.ts';

const kinds: Record<Step['kind'], { noun: string; section: string }> = {
  PLAN: { noun: 'plan', section: 'plans' },
  TENANT: { noun: 'tenant', section: 'tenants' },
  ...contentKinds,
};

const actions: Record<Step['action'], { sign: Text; verb: string; done: string; note?: string }> = {
  CREATE: { sign: green('+'), verb: 'create', done: 'created' },
  REVIVE: { sign: green('+'), verb: 'revive', done: 'revived', note: 'revived, with the data that it had' },
  UPDATE: { sign: yellow('~'), verb: 'update', done: 'updated' },
  WAIT: { sign: dim('…'), verb: 'wait for', done: 'waited for', note: 'not ready yet' },
  DELETE: { sign: red('-'), verb: 'delete', done: 'deleted' },
  DETACH: { sign: red('-'), verb: 'detach', done: 'detached', note: 'detached, with its data kept' },
};

/** The keys that lead to the step's object in the manifest. */
export function pathOf({ kind, tenant, name }: Pick<Step, 'kind' | 'tenant' | 'name'>): string[] {
  return [...(tenant === null || kind === 'TENANT' ? [] : ['tenants', tenant]), kinds[kind].section, name];
}

/** Such as `function acme/hello`. */
export function subjectOf({ kind, tenant, name }: Step): string {
  return `${kinds[kind].noun} ${tenant === null || kind === 'TENANT' ? '' : `${tenant}/`}${name}`;
}

export const toDo = (step: Step): string => `${actions[step.action].verb} ${subjectOf(step)}`;
export const whenFailed = (step: Step): string =>
  step.action === 'WAIT' ? `The ${subjectOf(step)} did not become ready` : `Could not ${toDo(step)}`;
export const whenDone = (step: Step): string =>
  `${actions[step.action].done.replace(/^./, (first) => first.toUpperCase())} ${subjectOf(step)}`;

/** Such as `2 to create, 1 to delete`, or `2 created, 1 deleted`. */
export function tally(steps: readonly Step[], tense: 'verb' | 'done'): string {
  return Object.entries(actions)
    .flatMap(([action, words]) => {
      const { length } = steps.filter((step) => step.action === action);
      return length === 0 ? [] : `${length} ${tense === 'verb' ? 'to ' : ''}${words[tense]}`;
    })
    .join(', ');
}

/** In the order in which each key first comes. */
export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/** A section for each tenant. Tenants with the same changes share one, so a thousand can be reviewed as one. */
export function differenceLines(steps: readonly Step[]): Text[] {
  const sections = [...grouped(steps, ({ tenant }) => tenant)].map(([tenant, own]) => ({
    tenant,
    lines: own.flatMap(stepLines),
  }));
  return [...grouped(sections, ({ lines }) => JSON.stringify(lines)).values()].flatMap((alike) => {
    const names = alike.flatMap(({ tenant }) => tenant ?? []);
    const many = `Each of ${count(names.length, 'tenant')}: `;
    const title =
      names.length === 0 ? 'Plans' : `${names.length === 1 ? 'Tenant ' : many}${names.join(', ')}`;
    return [bold(title), ...(alike[0]?.lines ?? []), ''];
  });
}

function stepLines({ kind, action, name, changes, compareAgain }: Step): Text[] {
  const { sign, note } = actions[action];
  const title = kind === 'TENANT' ? 'tenant' : `${kinds[kind].noun} ${name}`;
  return [
    ['  ', sign, ' ', title, note ? dim(` (${note})`) : ''],
    ...changes.map((change) => ['      ', changeText(change, action)]),
    ...(compareAgain ? [dim('      What it holds is compared once it is served.')] : []),
  ].map(oneLine);
}

function changeText({ field, from, to }: Step['changes'][number], action: Step['action']): Text {
  if (from === null && to === null) return field;
  if (from === null && action === 'CREATE') return `${field}: ${to}`;
  const none = dim('(none)');
  return [`${field}: `, from === null ? none : red(from), ' → ', to === null ? none : green(to)];
}
