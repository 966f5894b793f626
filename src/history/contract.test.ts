// What holds of the history on both of its stores. Each group is in a file of its own, and they share a server.
import { describe } from 'vitest';
import { attemptsContract } from '../../test/history/attempts.ts';
import { deliveriesContract } from '../../test/history/deliveries.ts';
import { eventsContract } from '../../test/history/events.ts';
import { formatsContract } from '../../test/history/formats.ts';
import { jobFeedContract } from '../../test/history/job-feed.ts';
import { metricsContract } from '../../test/history/job-metrics.ts';
import { limitsContract } from '../../test/history/limits.ts';
import { queueContract } from '../../test/history/queue.ts';
import { slotsContract } from '../../test/history/slots.ts';
import { storeContract } from '../../test/history/store.ts';
import { talliesContract } from '../../test/history/tallies.ts';
import { trailsContract } from '../../test/history/trails.ts';
import { newStore, onEachStore } from '../../test/support/history.ts';

onEachStore((newDatabase) => {
  const contracts = {
    storeContract,
    formatsContract,
    metricsContract,
    eventsContract,
    jobFeedContract,
    talliesContract,
    trailsContract,
    queueContract,
    attemptsContract,
    slotsContract,
    limitsContract,
    deliveriesContract,
  };
  for (const [name, contract] of Object.entries(contracts))
    describe(name.replace('Contract', ''), () => contract(() => newStore(newDatabase)));
});
