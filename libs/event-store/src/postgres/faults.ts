import { StoreOpenError, StoreUnavailableError } from '../errors.js';

export type Activity = 'open' | 'read' | 'write';

/** SQLSTATEs of bad credentials, a missing database and a missing privilege. */
const MISCONFIGURED = /^(28...|3D000|42501)$/;
/** SQLSTATEs with which a server or a pooler hangs up, possibly after a commit. */
const HUNG_UP = /^(08|57P)/;
/** SQLSTATEs of a transaction that lost to another, as happens where the default isolation is above READ COMMITTED. */
const LOST_RACE = /^40(001|P01)$/;

/** The database answers, but is not one that this version may use. */
export class UnfitDatabaseError extends Error {}

/**
 * Puts a fault of the driver into one line for a person. A bug is passed on as it is.
 * The fault is not kept as a cause, because the driver hangs its client, and so the password, on some.
 */
export function explainFault(fault: unknown, activity: Activity, place: string, mayHaveLanded = false): unknown {
  if (isBug(fault)) return fault;
  const message = `Cannot ${activity} the PostgreSQL store at ${place}: ${reasonOf(fault)}.`.replace(/\p{Cc}+/gu, ' ');
  const isLasting =
    fault instanceof UnfitDatabaseError || MISCONFIGURED.test(sqlStateOf(fault)) || lacksPassword(fault);
  // A store that has once opened only ever has outages, so that its followers outlast a change of password.
  if (activity === 'open' && isLasting) return new StoreOpenError(message);
  return new StoreUnavailableError(message, mayHaveLanded);
}

/** True unless the server said that the statement failed. */
export function leavesOutcomeUnknown(fault: unknown): boolean {
  const state = sqlStateOf(fault);
  return !isBug(fault) && (state === '' || HUNG_UP.test(state));
}

export function lostRace(fault: unknown): boolean {
  return LOST_RACE.test(sqlStateOf(fault));
}

export function isSilence(fault: unknown): boolean {
  return sqlStateOf(fault) === '' && /timeout/i.test(field(fault, 'name') + field(fault, 'message'));
}

function reasonOf(fault: unknown): string {
  if (isSilence(fault)) return 'the server did not answer in time';
  if (lacksPassword(fault)) return 'the server asks for a password, and none was given';
  if (field(fault, 'code') === 'ECONNREFUSED') return 'the server refused the connection, and may be down';
  return field(fault, 'message') || field(fault, 'code');
}

function lacksPassword(fault: unknown): boolean {
  return field(fault, 'message').includes('client password must be');
}

function isBug(fault: unknown): boolean {
  return fault instanceof TypeError || fault instanceof RangeError || fault instanceof SyntaxError;
}

/** Empty for a fault that the server did not send. */
function sqlStateOf(fault: unknown): string {
  return field(fault, 'severity') === '' ? '' : field(fault, 'code');
}

function field(fault: unknown, name: string): string {
  const value: unknown = Reflect.get(Object(fault) as object, name);
  return typeof value === 'string' ? value : '';
}
