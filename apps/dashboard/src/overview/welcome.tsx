import type { VNode } from 'preact';

export function Welcome(): VNode {
  const { origin } = location;
  const ways = {
    'Claude Code': `claude mcp add --transport http plan-ledger ${origin}/mcp`,
    Codex: `codex mcp add plan-ledger --url ${origin}/mcp`,
    'Any MCP host, over Streamable HTTP': `${origin}/mcp`,
    'By hand': `curl ${origin}/v1/tools/create_plan --json '{"title": "My first plan"}'`,
  };
  return (
    <section class="card welcome">
      <h1>No plans yet</h1>
      <p class="muted">Connect an agent, and ask it to plan some work. Its plan appears here as it is written.</p>
      {Object.entries(ways).map(([name, command]) => (
        <div key={name}>
          <h2>{name}</h2>
          <pre>{command}</pre>
        </div>
      ))}
      <p class="muted">
        If this ledger has tokens, the agent also needs one with the role <code>agent</code>. For a tour, run{' '}
        <code>plan-ledger demo --serve</code>.
      </p>
    </section>
  );
}
