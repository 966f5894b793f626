// What most client commands load. The bundler makes a file for each set of commands that share some code, and
// Node.js spends more on finding a small file than on running it. So the build has every command import these,
// which puts them in one file. Nothing that is slow to load belongs here.
import '../client/all-pages.ts';
import '../lib/duration.ts';
import './commands/client.ts';
import './commands/times.ts';
import './commands/values.ts';
import './terminal/format.ts';
import './terminal/input.ts';
import './usage.ts';
import '../lib/package-root.ts';
