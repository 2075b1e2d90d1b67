/** What a terminal would obey instead of showing: C0, DEL, C1, line separators, and marks that reorder text. */
const CONTROLS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const spelt = (unit: string): string => SHORT_ESCAPES[unit] ?? `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Someone else's text on one line, with each control character spelt as in JSON. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, spelt);
}

/** The same, but line breaks stay. */
export const escapeLines = (text: string): string => text.split('\n').map(escapeControls).join('\n');

/** A line of compact JSON in printable ASCII, which parses to the very same value. */
export const asciiJson = (json: string): string => json.replace(/[^ -~]/g, spelt);

/** JSON that is safe to print, and parses to the very same value. */
export const jsonLine = (value: unknown): string => escapeControls(JSON.stringify(value));
