import { expect } from 'vitest';
import { findDrift } from '../pipeline/compare/settle.ts';
import { addProducts, PRODUCTS } from '../testing/records.ts';
import { test } from '../testing/test.ts';
import { bindMapping } from './mappings.ts';

test.for(['partial', 'full'])(
  'a rate limit spreads a %s pass over small batches',
  async (coverage, { world, open }) => {
    await addProducts(world, 400);
    const bound = await bindMapping(
      await open({ products: { ...PRODUCTS, coverage } }, { rateLimit: 500 }),
      'products',
    );
    const start = performance.now();
    const sizes = (await Array.fromAsync(findDrift(bound))).map(({ comparisons }) => comparisons.length);
    expect(sizes.reduce((sum, size) => sum + size)).toBe(400);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(50);
    // A lower bound, which no slow machine can break.
    expect(performance.now() - start).toBeGreaterThan(600);
  },
);
