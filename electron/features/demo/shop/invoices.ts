import { CUSTOMERS, customer } from './customers.ts';
import { PRODUCTS } from './products.ts';
import { idsUpTo, money, plantedIds, type SampleTable, scatter } from './sample-table.ts';

export const INVOICES = 2000;

const invoice = (id: number) => ({
  id,
  customer_id: 1 + scatter(id, CUSTOMERS),
  issued_on: new Date(Date.UTC(2025, 0, 1 + scatter(id, 365))).toISOString().slice(0, 10),
});

const linesOf = (invoiceId: number) =>
  idsUpTo(invoiceId * 10 + 2 + scatter(invoiceId, 3), invoiceId * 10 + 1).map((id) => ({
    id,
    invoice_id: invoiceId,
    product_id: 1 + scatter(id, PRODUCTS),
    quantity: 1 + scatter(id, 4),
    unit_price: money(490 + scatter(id, 1500) * 10),
  }));

/** As an ORM serializes it, with its customer and its lines. */
function invoiceDocument(id: number) {
  const { customer_id, issued_on } = invoice(id);
  const { name, tier } = customer(customer_id);
  const lines = linesOf(id).map((line) => ({
    id: line.id,
    productId: line.product_id,
    quantity: line.quantity,
    unitPrice: line.unit_price,
  }));
  return { id, issuedOn: issued_on, customer: { id: customer_id, name, tier }, lines };
}

type InvoiceDocument = ReturnType<typeof invoiceDocument>;

export const invoices: SampleTable = {
  mapping: {
    name: 'invoices',
    settings: {
      key: 'invoice:{id}',
      layout: 'json',
      related: {
        customer: { table: 'customers', join: { customer_id: 'id' }, fields: { id: 'id', name: 'name', tier: 'tier' } },
        lines: { table: 'invoice_lines', join: { id: 'invoice_id' }, many: true },
      },
      truth: 'sql',
      sync: { feed: 'binlog' },
    },
  },
  rows: () => idsUpTo(INVOICES).map(invoice),
  fillRedis(redis) {
    const cache = (ids: number[], stale: (cached: InvoiceDocument) => Partial<InvoiceDocument> = () => ({})) => {
      for (const cached of ids.map(invoiceDocument)) {
        redis.set(`invoice:${cached.id}`, JSON.stringify({ ...cached, ...stale(cached) }));
      }
    };
    cache(idsUpTo(INVOICES));
    // Each of these changed another table than `invoices`, and so evicted nothing.
    cache(plantedIds(12, 150, 5), ({ lines }) => ({
      lines: lines.map((line, place) => (place === 1 ? { ...line, quantity: line.quantity + 1 } : line)),
    }));
    cache(plantedIds(47, 300, 2), ({ lines }) => ({ lines: lines.slice(0, -1) }));
    cache(plantedIds(85, 300, 3), ({ customer }) => ({ customer: { ...customer, name: `Guest ${customer.id}` } }));
  },
};

export const invoiceLines: SampleTable = { rows: () => idsUpTo(INVOICES).flatMap(linesOf) };
