const bytes = (...parts) => Buffer.concat(parts.flat(3).map((part) => Buffer.from(part, 'latin1')));

function number(value: number, length: number, order: 'BE' | 'LE' = 'BE') {
  const buffer = Buffer.alloc(length);
  buffer[`writeUInt${order}`](value, 0, length);
  return buffer;
}

const INTEGERS = ['id', 'stock', 'active', 'category_id'];
const TEXTS = ['sku', 'name', 'price', 'updated_at'];

const javaText = (text: string) => [number(text.length, 2), text];

const JAVA_CLASS = bytes(
  ['\xac\xed\0\x05sr', javaText('shop.Item'), '\0\0\0\0\0\0\0\x01\x02', number(INTEGERS.length + TEXTS.length, 2)],
  INTEGERS.map((name) => ['I', javaText(name)]),
  TEXTS.map((name, at) => ['L', javaText(name), ...(at ? ['q\0\x7e\0\x01'] : ['t', javaText('Ljava/lang/String;')])]),
  'xp',
);

/** A row as Java's own serialization writes an object of numbers and strings. */
export const javaItem = (row) =>
  bytes(
    JAVA_CLASS,
    INTEGERS.map((name) => number(row[name], 4)),
    TEXTS.map((name) => ['t', javaText(row[name])]),
  );

const pickledText = (text: string) => ['\x8c', number(text.length, 1), text, '\x94'];

/** A row as Python pickles a dictionary. */
export const pickledItem = (row) =>
  bytes(
    '\x80\x04}\x94(',
    INTEGERS.map((name) => [pickledText(name), 'J', number(row[name], 4, 'LE')]),
    TEXTS.map((name) => [pickledText(name), pickledText(row[name])]),
    'u.',
  );
