import { repeatOnPostgres } from '../../testing/test.ts';

repeatOnPostgres(import.meta.glob(['./rows.test.ts', './holders.test.ts']));
