import vm from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Jest puts a proxy behind a suite's globals, which slows every use of `Object` or `JSON`. This leaves the proxy out. */
export default class PlainGlobalsEnvironment extends TestEnvironment {
  constructor(config, context) {
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    try {
      super(config, context);
    } finally {
      vm.createContext = createContext;
    }
  }
}
