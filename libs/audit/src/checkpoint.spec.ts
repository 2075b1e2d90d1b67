import { createHash, generateKeyPairSync, verify } from 'node:crypto';
import { isSignedBy, parseCheckpoint, parsePublicKey, publicKeyText, signCheckpoint } from './checkpoint.js';

const { privateKey, publicKey } = generateKeyPairSync('ed25519');
const stranger = generateKeyPairSync('ed25519').privateKey;
const raw = publicKey.export({ type: 'spki', format: 'der' }).subarray(-32);
const head = { origin: 'ledger/a', size: 7, root: Buffer.alloc(32, 0xfb) };
const root = head.root.toString('base64');
const note = signCheckpoint(head, privateKey);
const key = publicKeyText(head.origin, privateKey);
const accepts = (text, keyText = key) => isSignedBy(parseCheckpoint(text)!, parsePublicKey(keyText)!);

it('writes a C2SP note and verifier key', () => {
  const keyId = createHash('sha256').update('ledger/a\n\x01').update(raw).digest().subarray(0, 4);
  const [, body, encoded] = /^(.*\n)\n— ledger\/a (\S+)\n$/s.exec(note)!;
  const signature = Buffer.from(encoded, 'base64');
  expect(body).toBe(`ledger/a\n7\n${root}\n`);
  expect(signature.subarray(0, 4)).toEqual(keyId);
  expect(verify(null, Buffer.from(body), publicKey, signature.subarray(4))).toBe(true);
  expect(key).toBe(`ledger/a+${keyId.toString('hex')}+${Buffer.from([1, ...raw]).toString('base64')}`);
});

it.each([
  ['as it was written', note],
  ['with CRLF and a byte-order mark', `\ufeff${note.replaceAll('\n', '\r\n')}`],
  ['indented', note.replaceAll(/^/gm, '  ')],
  ['after a signature of another key', `${signCheckpoint(head, stranger)}${note.split('\n\n')[1]}`],
])('accepts a note %s', (_, text) => {
  expect(parseCheckpoint(text)).toMatchObject(head);
  expect(accepts(text)).toBe(true);
});

it.each([
  ['another origin', note.replaceAll('ledger/a', 'ledger/b')],
  ['another size', note.replace('\n7\n', '\n8\n')],
  ['another root', note.replace(root, Buffer.alloc(32).toString('base64'))],
  ['a short signature', note.slice(0, -9)],
  ['another signer', signCheckpoint(head, stranger)],
])('refuses a note with %s', (_, text) => {
  expect(accepts(text)).toBe(false);
});

it('pins the ledger with a full key, and not with a bare one', () => {
  const other = signCheckpoint({ ...head, origin: 'ledger/b' }, privateKey);
  expect([accepts(other), accepts(other, raw.toString('base64'))]).toEqual([false, true]);
});

it.each(['', '{}', note.split('\n\n')[0], note.replace('\n7\n', '\n-7\n'), note.replace(root, 'AAAA')])(
  'reads no checkpoint from bad text %#',
  (text) => expect(parseCheckpoint(text)).toBeUndefined(),
);

it.each(['', 'not a key', key.slice(0, -4), Buffer.from([2, ...raw]).toString('base64')])(
  'reads no key from bad text %#',
  (text) => expect(parsePublicKey(text)).toBeUndefined(),
);
