/** Each folder of the engine, and the folders that it may import. */
const layers = {
  world: [],
  files: ['world'],
  importers: ['world', 'files'],
  exposure: ['world'],
  networks: ['world', 'files', 'exposure'],
  authoring: ['world', 'exposure'],
  expressions: ['world', 'exposure'],
  scenario: [
    'world',
    'files',
    'importers',
    'exposure',
    'networks',
    'authoring',
    'expressions',
    'mechanics',
    'schedules',
    'minds',
  ],
  population: ['world', 'files', 'exposure', 'networks', 'expressions', 'scenario'],
  record: ['world', 'authoring', 'expressions', 'scenario'],
  models: ['world', 'files', 'authoring', 'scenario', 'record'],
  master: [
    'world',
    'exposure',
    'networks',
    'authoring',
    'expressions',
    'minds',
    'scenario',
    'population',
    'record',
    'models',
  ],
  analysis: ['world', 'expressions', 'scenario', 'record', 'models', 'master'],
  server: ['world', 'scenario', 'record', 'analysis'],
  cli: ['world', 'scenario', 'record', 'models', 'master', 'analysis', 'server'],
};

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.entries(layers).map(([folder, below]) =>
      forbid(
        `${folder}-imports-downward`,
        { path: `^engine/${folder}/` },
        { path: '^engine/', pathNot: `^engine/(${[folder, ...below].join('|')})/` },
      ),
    ),
    forbid(
      'built-ins-use-the-public-api',
      { path: '^engine/(mechanics|schedules|minds)/' },
      { pathNot: '^engine/($1/|authoring/index\\.ts$)' },
    ),
    forbid(
      'viewer-knows-only-the-protocol',
      { path: '^viewer/' },
      { path: '^engine/', pathNot: '^engine/server/protocol\\.ts$' },
    ),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid(
      'engine-needs-no-dev-package',
      { path: '^engine/' },
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: { path: '\\.test\\.ts$' }, tsPreCompilationDeps: true },
};
