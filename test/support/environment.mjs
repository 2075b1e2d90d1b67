import { AsyncLocalStorage } from 'node:async_hooks';
import vm from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const storagesInUse = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storagesInUse.add(this);
  return run.apply(this, args);
};

/** Jest's environment for Node, without two things that slow a long run. */
export default class LeanEnvironment extends TestEnvironment {
  /** Jest puts a proxy behind a suite's globals, which every use of `Object` or `JSON` would have to pass. */
  constructor(config, context) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    try {
      super(config, context);
    } finally {
      vm.createContext = createContext;
    }
  }

  /** Jest leaves a storage enabled for each suite, which keeps that suite in memory and adds work to every later promise. */
  async teardown() {
    await super.teardown();
    for (const storage of storagesInUse) storage.disable();
    storagesInUse.clear();
  }
}
