const cached = { layout: 'json', truth: 'sql' };
const products = { ...cached, table: 'products' };

/** Every way in which a key can hold a product. */
export const CATALOGUE = {
  products: {
    ...products,
    key: 'product:{id}',
    related: { category: { table: 'categories', join: { category_id: 'id' } } },
  },
  categories: { ...cached, table: 'categories', key: 'category:{id}' },
  skus: { ...products, key: 'sku:{sku}', layout: 'string', value: 'id' },
  shelves: { ...products, key: 'category:{category_id}:products', rows: 'list', value: 'id' },
  counts: { ...products, key: 'category:{category_id}:count', rows: 'count', layout: 'string' },
  searches: { ...products, key: 'search:{*}', rows: 'any', fields: { id: 'id', name: 'name' } },
};

/** Products 1 and 2 are in category 1, and 3 is in category 2. All is cached, and equal. */
export async function addCatalogue(world) {
  await world.query(`CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(40));
    CREATE TABLE products (id INT PRIMARY KEY, sku VARCHAR(9) NOT NULL UNIQUE, name VARCHAR(40), category_id INT,
      FOREIGN KEY (category_id) REFERENCES categories (id));
    INSERT INTO categories VALUES (1, 'Lighting'), (2, 'Seating'), (3, 'Garden');
    INSERT INTO products VALUES (1, 'S1', 'Lamp', 1), (2, 'S2', 'Torch', 1), (3, 'S3', 'Stool', 2)`);
  const categories = await world.query('SELECT * FROM categories ORDER BY id');
  const cache = (key, value) => world.redis.set(key, JSON.stringify(value), 'EX', 3600);
  for (const { category_id, ...product } of await world.query('SELECT * FROM products')) {
    await cache(`product:${product.id}`, { ...product, category: categories[category_id - 1] });
    await cache(`sku:${product.sku}`, product.id);
  }
  await cache('category:1', categories[0]);
  await cache('category:1:products', [1, 2]);
  await cache('category:2:products', [3]);
  await cache('category:1:count', 2);
  await cache('search:lamp', [{ id: 1, name: 'Lamp' }]);
  await cache('search:stool', [{ id: 3, name: 'Stool' }]);
}
