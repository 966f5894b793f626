import { packageVersion } from '../lib/package-root.ts';
import { quote } from '../lib/refusal.ts';
import { commands, type Entry } from './command-table.ts';
import { Failure } from './failure.ts';
import { overviewHelp } from './syntax/help.ts';
import { suggestion } from './syntax/suggestion.ts';
import { Screen } from './terminal/screen.ts';

const asksForHelp = (word: string | undefined): boolean => [undefined, '--help', '-h'].includes(word);

/** Runs the command that the arguments name. */
export async function dispatch(argv: string[]): Promise<void> {
  const [first = '--help', second] = argv;
  if (first === 'help') return dispatch([...argv.slice(1), '--help']);
  if (first === '--version') return console.log(packageVersion());

  for (const words of [2, 1]) {
    const name = argv.slice(0, words).join(' ');
    const entry = commands.get(name);
    if (entry) return (await entry.load())(argv.slice(words), { name, summary: entry.summary });
  }

  const listed = [...commands].filter(([, { internal }]) => !internal);
  const group = listed.filter(([name]) => name.startsWith(`${first} `));
  if (asksForHelp(first)) return showHelp(listed);
  if (group.length === 0) throw unknown('', first, listed);
  if (asksForHelp(second)) return showHelp(group, first);
  throw unknown(`${first} `, second ?? '', group);
}

function showHelp(entries: Array<[string, Entry]>, group?: string): void {
  new Screen(process.stdout).lines(overviewHelp(entries, group));
}

function unknown(prefix: string, word: string, entries: Array<[string, Entry]>): Failure {
  const known = entries.map(([name]) => name.slice(prefix.length).replace(/ .*/, ''));
  const problem = word.startsWith('-')
    ? `The command comes before flags such as ${word.replace(/=.*/s, '')}.`
    : `There is no command ${quote(prefix + word)}.${suggestion(word, known)}`;
  return new Failure('usage', `${problem} See: tenantry ${prefix}--help`);
}
