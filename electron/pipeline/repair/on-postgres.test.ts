import { repeatOnPostgres } from '../../testing/test.ts';

repeatOnPostgres(import.meta.glob(['./to-*.test.ts', './left-behind.test.ts']));
