// Preloaded into a process, to start its clock at the time in CLOCK_STARTS_AT.
const realNow = Date.now;
const shiftMs = Date.parse(process.env.CLOCK_STARTS_AT) - realNow();

Date.now = () => realNow() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [Date.now()], target),
});
