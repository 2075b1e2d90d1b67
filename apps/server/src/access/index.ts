export { Access, grantOf } from './access.js';
export { Allow, type Permission } from './permissions.js';
