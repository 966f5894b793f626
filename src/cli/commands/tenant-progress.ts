import { followTenants, type TenantEvent } from '../api/follow-tenants.ts';
import { type NamespacePhase, type TenantFragment, ViewerDocument } from '../api/generated/operations.ts';
import { unlessAborted, withSocket } from '../api/socket.ts';
import { Failure } from '../failure.ts';
import { columns } from '../terminal/layout.ts';
import type { Output } from '../terminal/output.ts';
import { dim, green, red, type Text, yellow } from '../terminal/text.ts';
import type { Client } from './client.ts';
import { eventLine, partRow, phaseOf } from './tenant-text.ts';

export interface TenantChange {
  readonly name: string;
  /** Sends the mutation, and resolves to the record as that left it. */
  start(): Promise<TenantFragment>;
  readonly endsIn: readonly NamespacePhase[];
  readonly timeoutSeconds: number;
}

/** Makes a change and shows each step of it. Resolves to the record at the end. */
export async function withProgress({ api, out }: Client, change: TenantChange): Promise<TenantFragment> {
  const { name, start, endsIn, timeoutSeconds } = change;
  // A stream would wait for a server that is not there, where a query says what is wrong.
  await api.query(ViewerDocument, {});
  return withSocket(api, async (client) => {
    const view = out.json ? undefined : out.stdout.isLive ? liveView(out) : plainView(out);
    let resolve: (tenant: TenantFragment) => void;
    let reject: (error: unknown) => void;
    const ended = new Promise<TenantFragment>((...settle) => ([resolve, reject] = settle));
    let sent = false;
    let started: TenantFragment | undefined;

    const check = (): void => {
      // The answer may overtake the steps, so it ends the wait only for a record that may be forgotten already.
      const tenant = stream.items.get(name) ?? (started?.phase === 'REMOVED' ? started : undefined);
      if (started && tenant && endsIn.includes(tenant.phase) && isOutcome(tenant, started)) resolve(tenant);
    };
    const stream = followTenants(client, name, {
      onEvent: (event) => view?.show(event),
      onChange: check,
      onFailure: (failure) => reject(failure),
      // Only now is no step missed.
      onStatus(status) {
        if (status !== 'live' || sent) return;
        sent = true;
        start().then((tenant) => {
          started = tenant;
          check();
        }, reject);
      },
    });
    const timer = setTimeout(
      () => {
        const { phase, lastError } = stream.items.get(name) ?? {};
        const message = sent
          ? `${name} is still ${phase ?? 'unknown'} after ${timeoutSeconds} s, and the server goes on. ${lastError ?? ''}`
          : `No WebSocket could be opened in ${timeoutSeconds} s, and nothing has changed. Try --no-wait.`;
        reject(new Failure('failed', message.trim()));
      },
      Math.min(timeoutSeconds * 1000, 2 ** 31 - 1),
    );

    return unlessAborted(api.signal, ended).finally(() => {
      clearTimeout(timer);
      stream.stop();
      view?.close();
    });
  });
}

/** The stream may be behind the mutation's answer, and still show how an earlier change ended. */
function isOutcome(tenant: TenantFragment, started: TenantFragment): boolean {
  if (tenant.updatedAt < started.updatedAt) return false;
  // A static tenant that was missing stays FAILED, with no error, while it registers.
  if (tenant.phase === 'FAILED') return tenant.lastError !== null;
  // A revival first calls off the retired record's purge, perhaps in the millisecond of its answer.
  const isRetirement = started.phase === 'DEREGISTERING' || started.phase === 'REMOVED';
  return tenant.phase !== 'REMOVED' || isRetirement || tenant.updatedAt > started.updatedAt;
}

interface View {
  show(event: TenantEvent): void;
  close(): void;
}

function plainView(out: Output): View {
  return {
    show(event) {
      if (event.namespace && ['PHASE_CHANGED', 'PART_CHANGED'].includes(event.kind))
        out.stdout.line(eventLine(event, event.namespace));
    },
    close() {},
  };
}

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const marks: Record<string, Text> = {
  PENDING: dim('·'),
  ACTIVE: green('✓'),
  REMOVED: green('✓'),
  FAILED: red('✗'),
};

function liveView(out: Output): View {
  let tenant: TenantFragment | null = null;
  let frame = 0;
  const draw = (): void => {
    if (!tenant) return;
    const busy = yellow(spinner.charAt(frame % spinner.length));
    const parts = tenant.parts.map((part) => [['  ', marks[part.state] ?? busy], ...partRow(part)]);
    out.stdout.redraw([[tenant.name, ' ', phaseOf(tenant)], ...columns(parts)]);
  };
  const ticker = setInterval(() => {
    frame++;
    draw();
  }, 80);
  return {
    show({ kind, namespace }) {
      if (kind !== 'SNAPSHOT') tenant = namespace ?? tenant;
      draw();
    },
    close: () => clearInterval(ticker),
  };
}
