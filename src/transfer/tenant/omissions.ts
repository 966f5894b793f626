import { refusal } from '../../lib/refusal.ts';

export type LeaveOut = (what: string) => void;

/** What cannot move with a tenant, in words. Nothing is left out unless the caller has allowed it. */
export class Omissions {
  readonly all: string[] = [];
  readonly add: LeaveOut = (what) => void this.all.push(what);

  requireNone(unless: { readonly allowPartial: boolean }): void {
    if (this.all.length === 0 || unless.allowPartial) return;
    const list = this.all.map((what) => `  ${what}`);
    throw refusal(
      'CONFLICT',
      ['This would be left out:', ...list, 'To go on without it, give --allow-partial.'].join('\n'),
    );
  }
}
