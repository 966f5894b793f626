import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** Logs go to stderr: readable on a terminal, and one JSON object for each line anywhere else. */
export async function createLogger(level: string): Promise<Logger> {
  const options = { level, base: undefined, timestamp: stdTimeFunctions.isoTime };
  if (!process.stderr.isTTY) {
    return pino({ ...options, formatters: { level: (label) => ({ level: label }) } }, patientStderr());
  }
  const { build } = await import('pino-pretty');
  return pino(
    options,
    build({ destination: 2, sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' }),
  );
}

/** A log on a full disk must not fail whatever writes to it. Its lines wait for room, up to a limit. */
function patientStderr(): DestinationStream {
  const stream = destination({ fd: 2, sync: true, maxLength: 8 * 2 ** 20 });
  // Only a write that is accepted makes it try the disk again.
  return stream.on('error', () => {}).on('drop', () => stream.write(''));
}
