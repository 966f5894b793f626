import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from '@commander-js/extra-typings';
import type { Api } from '../api/api.ts';
import {
  FollowLogsDocument,
  type FollowLogsSubscriptionVariables,
  FunctionExistsDocument,
  type LogLineFragment,
  LogsDocument,
} from '../api/generated/operations.ts';
import { found, unlessUnavailable } from '../api/refusals.ts';
import { Failure } from '../failure.ts';
import { localTime } from '../terminal/format.ts';
import type { Output } from '../terminal/output.ts';
import { dim, oneLine, type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import type { Group } from './client.ts';
import { printBuildLog } from './fn-builds.ts';
import { moment, requireOrder } from './times.ts';
import { someText, wholeNumber } from './values.ts';

const maxTail = 5000;

export function addLogs({ commandInTenant, ...client }: Group): void {
  const { api, out } = client;
  commandInTenant('logs', "Print or follow a function's output")
    .argument('<name>', 'The function')
    .option('-f, --follow', 'Go on printing new lines, also across restarts of the server')
    .option('-n, --tail <lines>', 'How many past lines. Default: 100', wholeNumber)
    .option('--since <when>', 'Only lines since a time, or within a span such as 30s or 2h', moment('ago'))
    .addOption(
      new Option('--until <when>', 'Only lines before a time, or older than a span')
        .argParser(moment('ago'))
        .conflicts('follow'),
    )
    .option('--search <text>', 'Only lines with this text, in any case of the letters A to Z', someText)
    .option('--request-id <id>', 'Only the lines of the call with this X-Request-Id', someText)
    .addOption(
      new Option('--build', 'Print the output of its latest build instead').conflicts([
        'follow',
        'tail',
        'since',
        'until',
        'search',
        'requestId',
      ]),
    )
    .addHelpText(
      'after',
      examples(
        'tenantry fn logs hello --tenant acme -f',
        'tenantry fn logs hello --tenant acme --since 10m',
        'tenantry fn logs hello --tenant acme --since 2d --until 1d --search timeout',
      ),
    )
    .action(async (name, { tenant: namespace, follow, tail, since, until, search, requestId, build }) => {
      if (build) return printBuildLog(client, namespace, name);
      requireOrder(['--since', since], ['--until', until]);
      const selection = { namespace, name, tail, since, search, requestId };
      if (follow) {
        // A stream would wait for a server that is not there, where a query says what is wrong.
        found(
          (await api.query(FunctionExistsDocument, { namespace, name })).function,
          'function',
          name,
          namespace,
        );
        // New lines come even while the history store is away.
        const { answer } = await unlessUnavailable(api.query(LogsDocument, { ...selection, tail: 1 }));
        if (answer?.function?.logs.length === 0 && !out.json) out.remark(dim('Waiting for output...'));
        return followLogs(api, out, selection);
      }
      const answer = await api.query(LogsDocument, { ...selection, until });
      const { logs: lines } = found(answer.function, 'function', name, namespace);
      if (lines.length === 0 && !out.json)
        out.remark(dim(search || requestId ? 'No line matches.' : 'No output.'));
      for (const line of lines) out.event(line, logLine(line));
    });
}

export function logLine(line: LogLineFragment): Text {
  const text = line.text.replace(/\r$/, '');
  return [dim(localTime(line.at)), ' ', line.notice ? yellow(oneLine(text)) : text];
}

/** Logs have no cursor, so a new stream starts at the latest moment seen and skips that moment's lines. */
async function followLogs(api: Api, out: Output, selection: FollowLogsSubscriptionVariables): Promise<void> {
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
        out.event(line, logLine(line));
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
