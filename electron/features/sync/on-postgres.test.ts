import { repeatOnPostgres } from '../../testing/test.ts';

repeatOnPostgres(
  import.meta.glob(['./{deletes,engine}.test.ts', './counters/counters.test.ts', './feeds/poll.test.ts']),
);
