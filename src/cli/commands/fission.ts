import type { Define } from '../command-table.ts';
import { archiveCommands } from './fission-archives.ts';
import { checkCommand } from './fission-check.ts';

export const fissionCommands: Define = (group, shell) => {
  archiveCommands(group, shell);
  // Added afterwards, so that it gets none of the options that name a server.
  checkCommand(group.command('check'), shell);
};
