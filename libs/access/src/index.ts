export { hashOfToken, type Role, ROLES, type Token, Tokens, type TokensByHash } from './tokens.js';
export { readOrMake, secretPath } from './secret-file.js';
