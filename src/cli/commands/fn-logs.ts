import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../api/api.ts';
import {
  FollowLogsDocument,
  type LogLineFragment,
  LogsDocument,
  type LogsQueryVariables,
} from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { clockTime } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { dim, oneLine, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { moment, wholeNumber } from './values.ts';

const maxTail = 5000;

export function addLogs({ api, out, commandInTenant }: Group): void {
  commandInTenant('logs', "Print or follow a function's output")
    .argument('<name>', 'The function')
    .option('-f, --follow', 'Go on printing new lines, also across restarts of the server')
    .option('-n, --tail <lines>', 'How many past lines. Default: 100', wholeNumber)
    .option('--since <when>', 'Only lines since a time, or within a span such as 30s or 2h', moment('ago'))
    .addHelpText(
      'after',
      examples('tenantry fn logs hello --tenant acme -f', 'tenantry fn logs hello --tenant acme --since 10m'),
    )
    .action(async (name, { tenant: namespace, follow, tail, since }) => {
      const selection = { namespace, name, tail, since };
      // Also before following, since a stream would wait for a server that is not there.
      const answer = await api.query(LogsDocument, follow ? { ...selection, tail: 1 } : selection);
      const { logs: lines } = found(answer.function, 'function', name, namespace);
      if (lines.length === 0 && !out.json) out.remark(dim(follow ? 'Waiting for output...' : 'No output.'));
      if (follow) return followLogs(api, out, selection);
      for (const line of lines) print(out, line);
    });
}

function print(out: Output, line: LogLineFragment): void {
  const text = line.text.replace(/\r$/, '');
  out.event(line, [dim(clockTime(line.at)), ' ', line.notice ? yellow(oneLine(text)) : text]);
}

/** Logs have no cursor, so a new stream starts at the latest moment seen and skips that moment's lines. */
async function followLogs(api: Api, out: Output, selection: LogsQueryVariables): Promise<void> {
  const { reconnectMs, subscribe } = await import('../api/socket.ts');
  let latest: { at: string; lines: number } | undefined;
  let toldOfLoss = false;
  for (;;) {
    const seen = latest && { ...latest };
    const variables = seen ? { ...selection, since: seen.at, tail: maxTail } : selection;
    try {
      await subscribe(api, FollowLogsDocument, variables, ({ functionLogs: line }) => {
        if (line.at === seen?.at && seen.lines-- > 0) return;
        if (line.at === latest?.at) latest.lines++;
        else if (!latest || line.at > latest.at) latest = { at: line.at, lines: 1 };
        toldOfLoss = false;
        print(out, line);
      });
      return out.remark(dim(`${selection.name} is gone.`));
    } catch (error) {
      if (!(error instanceof Failure && error.kind === 'unavailable')) throw error;
      if (!toldOfLoss) out.remark(yellow(`${error.message} Reconnecting...`));
      toldOfLoss = true;
      await sleep(reconnectMs, undefined, { signal: api.signal });
    }
  }
}
