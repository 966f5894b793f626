// `tenantry __complete LINE` says what can follow a line, from the same definitions that parse it.
//
// The first line of the answer is `files`, `folders` or `words`. After `words`, each line has a plus sign and the
// rest of the word that is being typed, then perhaps a tab and a description. Shells disagree on where a word
// such as `--phase=active,fa` begins, but not on where it ends.
import type { Argument, CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import type { Define, Entry } from '../command-table.ts';
import type { Offering } from '../commands/values.ts';
import type { Shell } from '../shell.ts';
import { namesOf, nouns, type Typed } from './names.ts';

type Table = Record<string, Entry>;
type Offer = readonly [word: string, description?: string];
type Answer = 'files' | 'folders' | { readonly start: string; readonly offers: readonly Offer[] };

export const completeCommand =
  (table: Table): Define =>
  (command, shell) => {
    command.argument('<line>').action(async (line) => {
      const all = wordsOf(line);
      // Fish leaves any variables in front of the program's name.
      const words = all.slice(all.findIndex((word) => !/^\w+=/.test(word)) + 1);
      const answer = await answerTo(words, command.parent ?? command, table, shell);
      if (typeof answer === 'string') return void shell.stdout.write(`${answer}\n`);
      const lines = answer.offers
        // Bash puts an offer on the line unquoted, and a name may come from a server.
        .filter(([word]) => word.startsWith(answer.start) && /^[\w.@-]+$/.test(word))
        .map(
          ([word, about]) =>
            `+${word.slice(answer.start.length)}${about ? `\t${firstSentence(about)}` : ''}\n`,
        );
      shell.stdout.write(`words\n${lines.join('')}`);
    });
  };

/** The words without their quotes. The last is the one at the cursor, and may be empty. Nothing is expanded. */
function wordsOf(line: string): string[] {
  const words = [''];
  let isBetween = true;
  for (const [, space, single, double, escaped, plain] of line.matchAll(
    /(\s+|\\\n)|'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.?)|(.)/gs,
  )) {
    if (!space) words[words.length - 1] += single ?? double ?? escaped ?? plain ?? '';
    else if (!isBetween) words.push('');
    isBetween = space !== undefined;
  }
  return words;
}

function firstSentence(help: string): string {
  // The help of a setting begins with a line for its variable.
  return help.replace(/^.*\n/, '').replace(/\.(\s.*)?$/s, '');
}

async function answerTo(
  words: string[],
  program: CommandUnknownOpts,
  table: Table,
  shell: Shell,
): Promise<Answer> {
  const word = words.pop() ?? '';
  if (words[0] === 'help') words.shift();
  let command = program;
  const typed: Typed = {};
  let [position, areOptionsOver] = [0, false];
  let waiting: Option | undefined;
  const optionNamed = (flag: string) =>
    command.options.find(({ long, short }) => [long, short].includes(flag));

  for (const each of words) {
    if (waiting) {
      typed[waiting.attributeName()] = each;
      waiting = undefined;
    } else if (each === '--') areOptionsOver = true;
    else if (/^-./.test(each) && !areOptionsOver) {
      const [flag, value] = splitOption(each);
      const option = optionNamed(flag);
      if (option && value !== undefined) typed[option.attributeName()] = value;
      else if (option?.required) waiting = option;
    } else if (command.commands.length > 0) {
      const next = command.commands.find((known) => known.name() === each);
      if (!next) return { start: word, offers: [] };
      command = command === program ? await defined(next, table, shell) : next;
    } else position++;
  }

  if (waiting) return valuesOf(waiting, word, typed, shell);
  const help = command.createHelp();
  if (word.startsWith('-') && !areOptionsOver) {
    const [flag, value] = splitOption(word);
    const option = optionNamed(flag);
    if (option && value !== undefined) return valuesOf(option, value, typed, shell);
    const options = help.visibleOptions(command);
    return { start: word, offers: options.map((each) => [each.long ?? each.flags, each.description]) };
  }
  const { registeredArguments: all } = command;
  const argument = all[position] ?? all.find(({ variadic }) => variadic);
  if (argument) return valuesOf(argument, word, typed, shell);
  return { start: word, offers: help.visibleCommands(command).map((each) => [each.name(), each.summary()]) };
}

/** `--name=value` and `-nvalue` have their value in the same word. */
function splitOption(word: string): [flag: string, value?: string] {
  const [, flag = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])(.+)$/s.exec(word) ?? [];
  return [flag, value];
}

/** A first word has only its name until it is loaded. */
async function defined(command: CommandUnknownOpts, table: Table, shell: Shell): Promise<CommandUnknownOpts> {
  if (command.name() === 'serve') return (await import('../serve-flags.ts')).serveCommand();
  (await table[command.name()]?.load())?.(command as Parameters<Define>[0], shell);
  return command;
}

/** What a value is follows from its parser, or else from what the help calls it. */
async function valuesOf(taker: Option | Argument, word: string, typed: Typed, shell: Shell): Promise<Answer> {
  const start = word.slice(word.lastIndexOf(',') + 1);
  const choices = taker.argChoices ?? (taker.parseArg as Offering | undefined)?.choices;
  if (choices) return { start, offers: choices.map((choice) => [choice]) };

  const { description } = taker;
  const names = 'flags' in taker ? taker.flags : taker.name();
  const isPath = /\bpaths?\b/.test(names) && /\b(file|folder|manifest)/.test(description);
  if (/\b(folder|dir)\b/.test(names)) return 'folders';
  if (isPath || /\b(files?|kubeconfig)\b/.test(names) || word.startsWith('@')) return 'files';

  const noun = nouns.find((each) =>
    'flags' in taker
      ? new RegExp(`(--|<)${each}s?[ >]`).test(names)
      : names === each || new RegExp(`^(The|Only this) ${each}([.,]|$)`).test(description),
  );
  return { start, offers: noun ? (await namesOf(noun, start, typed, shell)).map((name) => [name]) : [] };
}
