// Whose jobs start next. Tenants take turns, and within a tenant's turn its functions do. Whoever has had a turn
// goes to the back. So a round costs the same however many jobs wait, and a long queue delays no other.
import { type Account, bringTurnForward, type Lane } from './accounts.ts';
import type { QueueEdit } from './edit.ts';
import { type Job, placesOf } from './job.ts';

export interface TurnRules {
  /** The places that this server has for more jobs. */
  readonly free: number;
  /** How many places the tenant's jobs may have just now, with those that they have. */
  placesOf(account: Account): number;
  /** How many of a function's jobs may run at once just now, beside those of its tenant's other functions. */
  concurrencyOf(lane: Lane, others: readonly Lane[]): number;
  /** Is given each job whose turn has come, and tells whether it has started it. If not, it must end it afterwards. */
  start(job: Job): Promise<boolean>;
}

/** These bound one transaction, for which every other write waits. */
const placesPerRound = 200;
const lanesPerRound = 32;
/** The end of a job, or `wake`, brings a turn sooner than this. It is for the changes that neither tells of. */
const recheckMs = 30_000;

/** Resolves to when the next turn is due, if any is. */
export async function takeTurns(edit: QueueEdit, rules: TurnRules): Promise<number | undefined> {
  await edit.save();
  let free = Math.min(rules.free, placesPerRound);
  const most = Math.min(free, lanesPerRound);
  const line = await edit.sql
    .selectFrom('job_accounts')
    .selectAll()
    .where('turn_at', 'is not', null)
    .orderBy('turn_at')
    .orderBy('running')
    .limit(most + 1)
    .execute();
  const due = dueAmong(line, most, edit.now);
  const lanes = Math.ceil(lanesPerRound / due.length);
  for (const [index, row] of due.entries()) {
    if (free <= 0) break;
    const account = edit.accounts.account(row);
    line[index] = account;
    const room = Math.min(Math.ceil(free / (due.length - index)), rules.placesOf(account) - account.running);
    if (room > 0) free -= await tenantTurn(edit, rules, account, room, Math.min(room, lanes));
    else account.turn_at = edit.now + recheckMs;
  }
  return firstTurnIn(line) ?? undefined;
}

/** Resolves to the places that it took. */
async function tenantTurn(
  edit: QueueEdit,
  rules: TurnRules,
  account: Account,
  room: number,
  mostLanes: number,
): Promise<number> {
  const line = await edit.sql
    .selectFrom('job_lanes')
    .selectAll()
    .where('tenancy', '=', account.tenancy)
    .where('turn_at', 'is not', null)
    .orderBy('turn_at')
    .orderBy('running')
    .limit(mostLanes + 1)
    .execute();
  const due = dueAmong(line, mostLanes, edit.now);
  const unseen = due.length > 0 ? await runningBeyond(edit, account, line) : [];
  let taken = 0;
  for (const [index, row] of due.entries()) {
    if (taken >= room) break;
    const lane = edit.accounts.lane(row);
    line[index] = lane;
    const others = [...line, ...unseen].filter((other) => other !== lane && other.running > 0);
    const share = Math.ceil((room - taken) / (due.length - index));
    taken += await functionTurn(edit, rules, lane, share, rules.concurrencyOf(lane, others));
  }
  const next = firstTurnIn(line);
  account.turn_at = next === null ? null : Math.max(next, edit.now);
  return taken;
}

/** The tenant's functions that have running jobs, and are not among these. */
async function runningBeyond({ sql }: QueueEdit, account: Account, line: readonly Lane[]): Promise<Lane[]> {
  if (account.running === line.reduce((sum, lane) => sum + lane.running, 0)) return [];
  const seen = new Set(line.map((lane) => lane.function_uid));
  const lanes = await sql
    .selectFrom('job_lanes')
    .selectAll()
    .where('tenancy', '=', account.tenancy)
    .where('running', '>', 0)
    .execute();
  return lanes.filter((lane) => !seen.has(lane.function_uid));
}

async function functionTurn(
  edit: QueueEdit,
  rules: TurnRules,
  lane: Lane,
  room: number,
  concurrency: number,
): Promise<number> {
  const { now } = edit;
  const most = Math.min(room, concurrency - lane.running);
  if (most <= 0 || lane.paused_until > now) {
    lane.turn_at = most <= 0 ? now + recheckMs : lane.paused_until;
    return 0;
  }
  const jobs = await edit.find(
    edit.sql
      .selectFrom('jobs')
      .select('body')
      .where('function_uid', '=', lane.function_uid)
      .where('due_at', 'is not', null)
      .orderBy('due_at')
      .orderBy('id')
      .limit(most + 1),
  );
  let taken = 0;
  lane.turn_at = null;
  for (const [index, job] of jobs.entries()) {
    if (index === most || taken >= room || job.dueAt > now) {
      bringTurnForward(lane, lane.running < concurrency ? job.dueAt : now + recheckMs, now);
      break;
    }
    if (await rules.start(job)) taken += placesOf(job);
  }
  return taken;
}

/** Gives a turn to each function of these tenancies, since what held their jobs back may have changed. Resolves to those. */
export async function wake(edit: QueueEdit, tenancies: Iterable<string>): Promise<Lane[]> {
  await edit.save();
  const woken: Lane[] = [];
  for (const tenancy of tenancies) {
    const lanes = await edit.sql.selectFrom('job_lanes').selectAll().where('tenancy', '=', tenancy).execute();
    const own = await edit.sql
      .selectFrom('job_accounts')
      .selectAll()
      .where('tenancy', '=', tenancy)
      .execute();
    for (const row of lanes) woken.push(edit.accounts.lane(row));
    for (const row of own) bringTurnForward(edit.accounts.account(row), edit.now, edit.now);
  }
  for (const lane of woken) bringTurnForward(lane, edit.now, edit.now);
  return woken;
}

function dueAmong<Row extends Account | Lane>(line: readonly Row[], most: number, now: number): Row[] {
  return line.slice(0, most).filter((row) => row.turn_at !== null && row.turn_at <= now);
}

function firstTurnIn(line: ReadonlyArray<Account | Lane>): number | null {
  const turns = line.flatMap((row) => row.turn_at ?? []);
  return turns.length > 0 ? Math.min(...turns) : null;
}
