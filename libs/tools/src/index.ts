export { answerCall, type RunTool } from './answer.js';
export { INSTRUCTIONS } from './descriptions.js';
export { UUID } from './input/fields.js';
export { nearest } from './input/spelling.js';
export * from './results.js';
export * from './table.js';
export { resultText } from './text.js';
