import { repeatOnPostgres } from '../../testing/test.ts';

repeatOnPostgres(import.meta.glob(['./compare.test.ts', './related.test.ts']));
