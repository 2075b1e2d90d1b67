import { createHash, createPublicKey, verify } from 'node:crypto';
import canonicalize from 'canonicalize';
import { row, talkTo } from '../support/ledger.js';
import { exportOf, rechained, useAuditedStore } from './audited-store.js';

// The verifier follows docs/audit.md and uses nothing of the product, which only makes the export.

const sha256 = (...parts) => parts.reduce((sum, part) => sum.update(part), createHash('sha256')).digest();
const bytes = (base64) => Buffer.from(base64, 'base64');
function check(isSound, what) {
  if (!isSound) throw new Error(what);
}

function signedTree(note, trustedKey) {
  const [, origin, id, encoded] = /^([^+]+)\+([^+]+)\+(.+)$/.exec(trustedKey)!;
  const [name, size, root, , signatureLine] = note.split('\n');
  const signature = bytes(signatureLine.replace(`— ${origin} `, ''));
  const x = bytes(encoded).subarray(1).toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  const keyId = sha256(origin, '\n', bytes(encoded)).toString('hex', 0, 4);
  check(name === origin && id === keyId && signature.toString('hex', 0, 4) === keyId, 'signer');
  check(verify(null, Buffer.from(`${name}\n${size}\n${root}\n`), key, signature.subarray(4)), 'signature');
  return { size: Number(size), root };
}

function climb(hash, index, size, path) {
  const siblings = path.map(bytes);
  for (let at = index, last = size - 1; last > 0; at >>= 1, last >>= 1) {
    if (at % 2 === 1) hash = sha256('\x01', siblings.shift(), hash);
    else if (at < last) hash = sha256('\x01', hash, siblings.shift());
  }
  return siblings.length === 0 && hash.toString('base64');
}

/** How many events were signed. */
function verifyFile(text, trustedKey) {
  const lines = text.split('\n').filter((line) => line.trim());
  const [{ head, checkpoint, proofs }, ...events] = lines.map((line) => JSON.parse(line.trim()));
  events.forEach(({ hash, ...event }, index) => {
    check(hash === sha256(canonicalize(event)).toString('hex'), 'hash');
    check(event.stream === head.stream && event.sequence === index + 1, 'place');
    check(event.previousHash === (events[index - 1]?.hash ?? null), 'link');
  });
  check(events.length === head.sequence && events.at(-1).hash === head.hash && events.at(-1).call, 'head');
  const { size, root } = signedTree(checkpoint.note, trustedKey);
  const { leaf, path } = proofs.find((proof) => proof.size === size);
  check(events[leaf.sequence - 1]?.hash === leaf.hash, 'leaf');
  check(climb(sha256('\x00', `${head.stream} ${leaf.sequence} ${leaf.hash}`), leaf.index, size, path) === root, 'path');
  return leaf.sequence;
}

const rig = useAuditedStore();
let files: string[][];
let key;

beforeEach(async () => {
  const ledger = await rig.ledgers.open();
  const agents = Array.from({ length: 7 }, () => talkTo(ledger));
  const plans: any[] = [];
  for (const agent of agents) plans.push(await agent.create(row('Café 😀', { evidence: { z: 1e21, é: [0.1, null] } })));
  key = (await rig.signer().checkpoint()).publicKey;
  await agents[0].ok('add_plan_item', { item: row('Not signed yet') });
  files = await Promise.all(plans.map(({ id }) => exportOf(rig.store, `plan-${id}`)));
});

it('accepts the export of every plan', () => {
  expect(files.map((lines) => verifyFile(lines.join(''), key))).toEqual(Array(7).fill(2));
});

it('rejects a changed, cut or rehashed export, and another signer', async () => {
  const text = files[1].join('');
  expect(() => verifyFile(text.replace('Café', 'Tea'), key)).toThrow('hash');
  expect(() => verifyFile(files[1].slice(0, -1).join(''), key)).toThrow('head');

  const [header, ...events] = files[1].map((line) => JSON.parse(line.replace('Café', 'Tea')));
  const forged = rechained(events);
  header.head.hash = header.proofs[0].leaf.hash = forged[1].hash;
  expect(() => verifyFile([header, ...forged].map((line) => JSON.stringify(line)).join('\n'), key)).toThrow('path');

  const { publicKey } = await rig.signer('another key').checkpoint();
  expect(() => verifyFile(text, publicKey)).toThrow('signer');
});
