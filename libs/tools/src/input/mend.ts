import { UUID } from '#plan';
import { isPlainObject } from './fields.js';
import { normalise } from './normalise.js';
import { fieldShape, type Shape } from './shape.js';
import { onlyNearMatch } from './spelling.js';

type Fields = Record<string, unknown>;

/** Where a field that was sent beside an object's own belongs. */
export interface Home {
  readonly name: string;
  /** The nested object that holds it, unless it is one of the object's own. */
  readonly inside?: string;
}

const namesIn = (shape: Shape | undefined): string[] => Object.keys(shape?.properties ?? {});

/** Every field that an object could have meant: its own, then those of the objects that callers flatten into it. */
export function homesIn(shape: Shape, sent: Fields): Home[] {
  const nests = sent.target == null ? ['target', 'patch', 'item'] : ['patch', 'item'];
  const homes: Home[] = [
    ...namesIn(shape).map((name) => ({ name })),
    ...nests.flatMap((inside) => namesIn(fieldShape(shape, inside)).map((name) => ({ name, inside }))),
  ];
  return homes.filter(({ name }, index) => homes.findIndex((home) => home.name === name) === index);
}

/** The call with misspelt fields renamed and flattened ones nested. What has two readings stays as it was sent. */
export function mend(value: unknown, shape: Shape): unknown {
  if (Array.isArray(value)) return value.map((element) => mend(element, shape.items ?? {}));
  if (!isPlainObject(value) || !shape.properties) return value;

  const rehomed = normalise(rehome(value, shape), shape) as Fields;
  return Object.fromEntries(
    Object.entries(rehomed).map(([key, inner]) => {
      const field = fieldShape(shape, key);
      const mended = field ? mend(inner, field) : inner;
      return [key, field && key === 'target' ? withType(mended) : mended];
    }),
  );
}

function rehome(sent: Fields, shape: Shape): Fields {
  const strays = Object.keys(sent).filter((key) => !fieldShape(shape, key));
  const homes = strays.length > 0 ? homesIn(shape, sent) : [];
  const fields = { ...sent };
  for (const key of strays) {
    const match = onlyNearMatch(
      key,
      homes.map(({ name }) => name),
    );
    const home = homes.find(({ name }) => name === match);
    // Beside a target and a patch, a position may restate the one or belong in the other.
    const isAmbiguous = match === 'position' && sent.target != null && sent.patch != null;
    if (!home || isAmbiguous || !place(fields, home, sent[key])) return sent;
    Reflect.deleteProperty(fields, key);
  }
  return fields;
}

/** Puts a value in its home, unless another is there already. */
function place(fields: Fields, { name, inside }: Home, value: unknown): boolean {
  const holder = inside === undefined ? fields : (fields[inside] ?? {});
  if (!isPlainObject(holder)) return false;
  if (value === null) return true;
  if (holder[name] !== undefined) return holder[name] === value;
  if (inside === undefined) fields[name] = value;
  else fields[inside] = { ...holder, [name]: value };
  return true;
}

function withType(target: unknown): unknown {
  if (typeof target === 'number') return { type: 'position', position: target };
  if (typeof target === 'string' && UUID.test(target)) return { type: 'id', itemId: target };
  if (!isPlainObject(target) || 'type' in target || 'itemId' in target === 'position' in target) return target;
  return { type: 'itemId' in target ? 'id' : 'position', ...target };
}
