import type { BuiltServer } from '../../support/built-server.ts';

/** Whether the replica leads, by its log. */
export const leads = ({ stderr }: BuiltServer): boolean =>
  stderr.lastIndexOf('this replica leads') > stderr.lastIndexOf('has stepped down');
