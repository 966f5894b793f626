export { archiveCommands as fissionCommands } from './fission-archives.ts';
