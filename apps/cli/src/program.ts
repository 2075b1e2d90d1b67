import { Command } from 'commander';
import type { Invocation } from './invocation.js';
import { notBlank, SERVER_OPTIONS } from './options.js';
import { escapeLines } from './views/escape.js';

const EXAMPLES = `
Examples:
  plan-ledger demo
  plan-ledger call create_plan '{"title": "Ship the release"}'
  plan-ledger history --item 2

Exit status: 0 done, 1 refused or failed, 2 wrong usage.`;

export function createProgram(version: string): Command {
  /** A command's code is loaded only when it is called, so that --help waits for no ledger. */
  const lazily = <Options>(load: () => Promise<{ run: (invocation: Invocation<Options>) => Promise<void> }>) =>
    async function (this: Command): Promise<void> {
      const { run } = await load();
      await run({ args: this.args, options: this.optsWithGlobals<Invocation<Options>['options']>(), version });
    };

  const program = new Command('plan-ledger')
    .description('An event-sourced plan for AI agents: checked on every call, and durable.')
    .version(version)
    .option(
      '--store <url>',
      'sqlite:PATH, postgres://… or esdb://… (default: $PLAN_LEDGER_STORE, or your data folder)',
      notBlank,
    )
    .option(
      '--conversation <name>',
      "whose plan to use (default: $PLAN_LEDGER_CONVERSATION, or the working directory's)",
      notBlank,
    )
    .option('--json', 'print the result as one line of JSON')
    .addHelpText('after', EXAMPLES)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(escapeLines(message)) })
    .exitOverride();

  program
    .command('mcp')
    .description('serve the tools to an agent, over MCP on stdio')
    .action(lazily(() => import('./commands/mcp.js')));

  const serve = program
    .command('serve')
    .description('serve MCP, REST and events over HTTP')
    .action(lazily(() => import('./commands/serve.js')));
  for (const option of SERVER_OPTIONS) serve.addOption(option);

  program
    .command('call')
    .description('call one tool, as an agent would')
    .argument('<tool>', "the tool's name, such as add_plan_item")
    .argument('[json]', 'its arguments, or - to read them from stdin')
    .action(lazily(() => import('./commands/call.js')));

  program
    .command('show')
    .description('print a plan as it stands')
    .argument('[plan]', "a plan's id (default: the conversation's active plan)")
    .action(lazily(() => import('./commands/show.js')));

  program
    .command('history')
    .description('print who changed what, a revision at a time')
    .argument('[plan]', "a plan's id (default: the conversation's active plan)")
    .option('--item <item>', 'only this item, by its position or its id', notBlank)
    .action(lazily(() => import('./commands/history.js')));

  program
    .command('copy')
    .description('copy the ledger to another store, or bring an earlier copy up to date')
    .requiredOption('--to <url>', 'the store to copy to', notBlank)
    .action(lazily(() => import('./commands/copy.js')));

  program
    .command('demo')
    .description('play a short story in a throwaway store')
    .action(lazily(() => import('./commands/demo.js')));

  return program;
}
