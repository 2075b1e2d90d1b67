// A Nest application that records its work in the ledger, through its own buses. After `npm run build`:
//
//   npx tsc -p examples/nest-orchestrator
//   node examples/nest-orchestrator/dist/main.js sqlite:example.db
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CqrsModule, QueryBus } from '@nestjs/cqrs';
import { GetPlan, PlanLedgerModule } from 'plan-ledger';
import { accepted, Orchestrator } from './orchestrator.js';
import { ProgressLog } from './progress-log.js';

const [store = 'sqlite:example.db'] = process.argv.slice(2);
const readManifest = (): Promise<Buffer> => readFile(new URL(import.meta.resolve('plan-ledger/package.json')));

@Module({
  imports: [CqrsModule.forRoot(), PlanLedgerModule.forRoot({ store })],
  providers: [Orchestrator, ProgressLog],
})
class AppModule {}

const app = await NestFactory.createApplicationContext(AppModule, { logger: ['error'] });
try {
  const planId = await app.get(Orchestrator).run('Pack the manifest', [
    {
      label: 'Measure it',
      completionCriteria: 'Its size is known',
      run: async () => ({ bytes: (await readManifest()).length }),
    },
    {
      label: 'Compress it',
      completionCriteria: 'Its compressed size is known',
      run: async () => ({ gzippedBytes: gzipSync(await readManifest()).length }),
    },
  ]);

  const { plan } = accepted(await app.get(QueryBus).execute(new GetPlan({ planId })));
  console.log(`Plan ${plan.id} is ${plan.status}.`);
} finally {
  await app.close();
}
