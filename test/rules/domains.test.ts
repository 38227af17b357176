import { ruleCases } from './support/cases.js';

const PLACES = `const numbered = (n, name, more) => cluster({ name, kubernetes: '1.34.3', podCidr: '10.' + n + '.0.0/16', nodeCidr: '172.16.' + n + '.0/24', ...more })
const lab = numbered(11, 'lab'), lab2 = numbered(12, 'lab2'), live = numbered(13, 'live'), live2 = numbered(14, 'live2')
const dev = environment({ name: 'dev', class: 'non-production' })
const staging = environment({ name: 'staging', class: 'non-production' })
const prod = environment({ name: 'prod', class: 'production' })
const team = owner({ name: 'team' })
domain({ name: 'elsewhere', owner: team, environments: [prod.in(east, west)] })
`;

// Each takes further props as text. Of two props with one key the last counts, so they can also replace these.
const sales = (
  props = '',
  ofCart = '',
) => `${PLACES}const sales = domain({ name: 'sales', owner: team, environments: [dev.in(lab), staging.in(lab), prod.in(live)],
  ${props} })
const cart = namespace({ name: 'cart', domain: sales,
  ${ofCart} })
`;
const oneCluster = sales('environments: [dev.in(live), prod.in(live)]');
const web = (props = '') => `const web = app({ name: 'web', namespace: cart, image, ${props} })\n`;
const db = (props = '') => `const db = app({ name: 'db', namespace: cart, image, ports: { sql: 5432 }, ${props} })\n`;
const branches = (list: string, base = 'dev') => sales(`branches: { basedOn: ${base}, list: [${list}] }`);

const LEDGER = `const money = domain({ name: 'money', owner: team, environments: [dev.in(lab2), staging.in(lab2), prod.in(live2)] })
const ledger = app({ name: 'ledger', namespace: namespace({ name: 'books', domain: money }), image, ports: { http: 8080, admin: 9000 } })
`;
const ADDRESSES = `address: { dev: '192.0.2.101', staging: '192.0.2.102', prod: '192.0.2.103' }`;
const published = (props = '') =>
  `expose({ to: ledger.port('http'), from: sales, via: loadBalancer({ ${ADDRESSES} }),\n  ${props} })\n`;
const CALLER = sales() + LEDGER + web(`calls: [ledger.port('http')]`);

ruleCases('crosses-into-production', [
  [
    sales('environments: [dev.in(west), prod.in(east)]').replace('prod.in(east, west)', 'prod.in(east, live)') +
      db(`share: 'local-first'`) +
      `app({ name: 'probe', namespace: namespace({ name: 'ops', clusters: [west] }), image, calls: [db«→.in(dev)»] })`,
    'the app "ops/probe" of the cluster "west" in non-production call the app "cart-prod/db"',
    'db',
  ],
  [
    oneCluster + db() + web(`calls: [db«.in(prod)→»]`),
    'the app "cart-dev/web" in non-production call the app "cart-prod/db"',
    'in',
  ],
  [
    oneCluster + db() + web(`calls: ['cart-prod/db']«→, waive: { 'crosses-into-production': 'Reads real prices' }»`),
    'waive this rule',
    `'cart-prod/db'`,
  ],
  [
    oneCluster + web() + `allow({ from: web«→.in(prod)», to: cart.in(prod), ports: 80 })`,
    'the namespace "cart-prod" in production',
    'in',
  ],
  [
    oneCluster + db() + `allow({ from: «anyPod()→cart.in(prod)», to: db.in(prod) })`,
    'any pod, which includes "dev"',
    'in',
  ],
  [
    sales() +
      LEDGER +
      web() +
      `expose({ to: ledger.in(prod).port('http'), from: web.in(«dev→prod»), via: loadBalancer() })`,
    'call the app "books-prod/ledger" in production',
    'from',
  ],
  [
    sales(
      'environments: [dev.in(live), prod.in(live)]',
      `defaultDeny: false«→, overrides: [{ environments: [dev], defaultDeny: { egress: true } }]»`,
    ),
    '"cart-prod" in production leaves ingress open, so "cart-dev" in non-production',
    'defaultDeny',
  ],
  [
    sales(
      'environments: [dev.in(west), prod.in(east)]',
      `defaultDeny: false«→, waive: { 'crosses-into-production': 'Being brought under policy' }»`,
    ),
    'Deny one of the two directions',
    'defaultDeny',
  ],
  [
    sales(
      'environments: [dev.in(live), prod.in(live)]',
      `overrides: [{ environments: [dev], defaultDeny: «false→true» }]`,
    ) +
      LEDGER +
      web(`environments: [prod], calls: [ledger.port('http')]`) +
      published('from: web'),
    'also lets in the namespace "cart-dev" in non-production, which leaves egress open',
    'from',
  ],
  [
    sales(
      `environments: [dev.in(numbered(15, 'a', { egressCidr: '203.0.113.«1→2»/32' })), prod.in(numbered(16, 'b', { egressCidr: '203.0.113.1/32' }))]`,
    ) +
      LEDGER +
      web(`environments: [prod], calls: [ledger.port('http')]`) +
      published('from: web') +
      `allow({ from: cart.in(dev), to: world(8080) })`,
    'also lets in the namespace "cart-dev" of "a" in non-production',
    'from',
  ],
  [
    sales(
      `environments: [dev.in(numbered(15, 'c', { apiEndpoint: '172.16.15.1:6443', cni: cilium({ version: '1.19.6' }) })), prod.in('c')]`,
    ) +
      LEDGER +
      web(`environments: [prod], calls: [ledger.port('http')]`) +
      published(`from: web, host: 'ledger.{environment}.example'`) +
      `allow({ from: cart.in(dev), to: fqdn('ledger.«prod→dev».example', 8080) })`,
    'in non-production, which has a flow that covers its address',
    'from',
  ],
]);

ruleCases('production-calls-non-production', [
  [oneCluster + db() + web(`calls: [db«.in(dev)→»]`), 'Remove the pin', 'in'],
]);

ruleCases('production-on-wrong-cluster', [
  [
    sales() +
      web(
        `pinned: [{ environment: prod, clusters: [numbered(15, 'old', { class: '«non-→»production' })], reason: 'Old API' }]`,
      ),
    '"prod" is put on "old", whose class is "non-production"',
    'pinned',
  ],
]);

ruleCases('expired', [
  [
    branches(`{ name: 'feature/a', expires: '«2020→2099»-01-31' }`),
    'The branch "feature/a" expired on 2020-01-31',
    'expires',
  ],
]);

ruleCases('not-in-cluster', [
  [
    sales() + web('environments: [dev, prod], clusters: [lab«→, live»]'),
    'names the environment "prod", but none of',
    'clusters',
  ],
]);

const objectIn = (name: string) =>
  `environments: [dev], constructs: (scope) => void new ApiObject(scope, 'c', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c', namespace: '${name}' } })`;

ruleCases('object-outside-environment', [
  [oneCluster + web(objectIn('cart-«prod→dev»')), 'names a namespace that belongs to "prod"', 'constructs'],
  [sales() + web(objectIn('«cart→kube-system»')), "lacks its environment's suffix", 'constructs'],
]);

ruleCases('not-in-environment', [
  [
    sales() + db('environments: [prod«→, dev, staging»]') + web('calls: [db]'),
    'does not have the app "cart/db". The same holds in staging.',
    'db',
  ],
  [
    sales('', 'environments: [dev«→, prod»]') + web('overrides: [{ environments: [prod], replicas: 2 }]'),
    'The app "cart/web" is not in the environment "prod"',
    'environments',
  ],
  [
    sales('environments: [dev.in(lab)]', 'environments: [«prod→dev»]'),
    'The domain "sales" is not in the environment "prod"',
    'environments',
  ],
  [
    sales() + `app({ name: 'web', namespace: «shop→cart», image, environments: [dev] })`,
    'It is in no domain',
    'environments',
  ],
  [sales() + `allow({ from: world(), to: «shop→cart».in(dev), ports: 80 })`, 'The namespace "shop" is not in', 'in'],
  [
    sales('environments: [dev.in(lab)], branches: { basedOn: «staging→dev», list: [] }'),
    'not in the environment "staging"',
    'basedOn',
  ],
  [
    sales('', 'environments: [dev, prod«→, staging»]') +
      `namespace({ name: 'late', domain: sales, dependsOn: [cart] })`,
    'The namespace "cart" is not in',
    'cart',
  ],
]);

ruleCases('unreachable-target', [
  [
    sales() + db() + web('calls: [db«.in(prod)→»]'),
    "The same holds in staging. Call the copy in the caller's own environment",
    'in',
  ],
  [CALLER + `«→${published()}»`, 'a call goes through an expose() of the app', 'port'],
  [
    CALLER + `app({ name: 'other', namespace: cart, image })\n` + published(`from: 'cart/«other→web»'`),
    'Add "cart/web", its domain or its cluster to the from',
    'port',
  ],
  [CALLER + published(`to: ledger.port(«→'http', »'admin')`), 'does not publish all of TCP/8080', 'port'],
  [CALLER + published(`«via: loadBalancer()→»`), 'Give its loadBalancer() an address', 'port'],
]);

ruleCases('entrance-shared', [
  [
    CALLER + published() + `allow({ from: cart.in(dev), to: cidr('192.0.2.0/24', «8080→443») })`,
    'also lets in the namespace "cart-dev", which has a flow',
    'from',
  ],
]);

ruleCases('duplicate-address', [
  [
    sales() +
      db() +
      `expose({ to: db.in(lab), from: cidr('203.0.113.0/24'), via: loadBalancer({ address: «'192.0.2.101'→{ dev: '192.0.2.101' }» }) })`,
    'Give each environment its own',
    'address',
  ],
]);

ruleCases('duplicate-object', [
  [
    sales(
      '',
      `«→environments: [dev], »constructs: (scope) => void new ApiObject(scope, 'r', { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'r' } })`,
    ),
    'It is written for each environment',
    'constructs',
  ],
]);

ruleCases('ambiguous-name', [
  [
    sales() +
      db() +
      `app({ name: 'probe', namespace: namespace({ name: 'ops', clusters: [lab] }), image, calls: [db] })\n«cluster({ name: 'x', kubernetes: '1.34.3', constructs() {}, dependsOn: [cart] })→»`,
    'Name one of: "cart-dev", "cart-staging", "cart-prod"',
    'cart',
  ],
  [
    sales(`environments: [dev.in(numbered(15, 'dev')), staging.in('dev')]`) +
      db() +
      `allow({ from: world(), to: db.in(«'dev'→dev») })`,
    '"dev" could mean the cluster or the environment',
    'in',
  ],
]);

ruleCases('unclear-address', [
  [
    sales() +
      db() +
      `app({ name: 'probe', namespace: namespace({ name: 'ops', clusters: [lab] }), image, calls: [db], env: { A: db«→.in(dev)».address() } })`,
    'Choose one with in(environment)',
    'address',
  ],
]);

ruleCases('address-without-flow', [
  [
    sales() + db() + web('env: { A: db.address() }«→, calls: [db]»'),
    'The same holds in prod and staging. Add "cart/db:sql"',
    'address',
  ],
]);

ruleCases('override-conflict', [
  [
    sales() +
      web('overrides: [{ environments: [dev, prod], replicas: 2 }, { environments: [«prod→staging»], replicas: 3 }]'),
    'set replicas for the environment "prod"',
    'replicas',
  ],
  [
    sales(
      '',
      `overrides: [{ environments: [dev], defaultDeny: true }, { environments: [«dev→prod»], defaultDeny: false }]`,
    ),
    'Two overrides of "cart" set defaultDeny.ingress',
    'defaultDeny',
  ],
]);

ruleCases('duplicate-name', [
  [
    branches(`'feature/a', 'feature«-a→-b»'`),
    'would be the environment "feature-a", and so is the branch "feature/a"',
    `'feature-a'`,
  ],
  [branches(`'«staging→staging2»'`), 'and so is an environment()', `'staging'`],
  [branches(`'a', '«a→b»'`), 'The domain "sales" lists "a" twice', `'a'`],
  [sales('environments: [dev.in(lab), «dev→staging».in(lab2)]'), 'List it once, with all of its clusters', 'dev'],
  [
    sales() + `namespace({ name: 'cart-«dev→x»', clusters: [lab] })`,
    '"cart-dev" is declared twice in the cluster "lab"',
    'name',
  ],
  [
    branches(`'«a-dev→b»'`) + `namespace({ name: 'cart-a', domain: sales })`,
    'It is the name of "cart" in "a-dev" and of "cart-a" in "dev"',
    'name',
  ],
  [sales() + web() + db(`name: '«web→db»'`), 'is declared twice. The same holds in prod and staging.', 'name'],
]);

ruleCases('unknown-name', [
  [branches(`{ name: 'a', namespaces: ['«crat→cart»'] }`), 'Did you mean "cart"?', `'crat'`],
  [branches(`{ name: 'a', images: { 'cart/«wbe→web»': image } }`) + web(), 'Did you mean "cart/web"?', `'cart/wbe'`],
  [
    sales('', `domain: '«saels→sales»'`) + web('overrides: [{ environments: [dev], replicas: 2 }]'),
    'No domain is named "saels"',
    'domain',
  ],
  [sales() + web(`environments: ['«prdo→prod»']`), 'No environment is named "prdo"', `'prdo'`],
  [
    sales() + web(`pinned: [{ environment: '«prdo→prod»', clusters: [live2], reason: 'Old API' }]`),
    'Did you mean "prod"?',
    'environment',
  ],
  [sales(`owner: '«taem→team»'`), 'No owner is named "taem"', 'owner'],
]);

ruleCases('invalid-prop', [
  [sales('', '«clusters: [lab]→»'), 'has both clusters and a domain', 'clusters'],
  [branches(`'a'`, '«prod→dev»'), 'Base them on a non-production environment', 'basedOn'],
  [branches(`'a«${'b'.repeat(60)}→»'`), 'Give the branch a shorter name', `'a${'b'.repeat(60)}'`],
  [
    branches(`'«system→systems»'`) + `namespace({ name: 'flux', domain: sales })`,
    'the namespace "flux" would be "flux-system"',
    `'system'`,
  ],
  [sales('environments: [«dev→dev.in(lab)»]'), 'Write it like prod.in(east, west)', 'dev'],
  [sales() + web('environments: «undefined→[dev]»'), 'Look for a typo', 'environments'],
  [
    sales() + `allow({ from: anyPod().in(«dev→lab»), to: cidr('203.0.113.0/24', 80) })`,
    'anyPod() cannot be narrowed to an environment',
    'in',
  ],
  [
    sales() +
      db('namespace: «shop→cart»') +
      `expose({ to: db, from: world(), via: loadBalancer(), host: '{environment}.example' })`,
    '"shop/db" is in none',
    'host',
  ],
  [
    sales() + `namespace({ name: 'tools', clusters: [lab]«, environments: [dev]→» })`,
    'is in no domain',
    'environments',
  ],
]);

ruleCases('missing-prop', [
  [`namespace({ name: 'tools'«→, clusters: [east]» })`, 'needs clusters or a domain', 'namespace'],
  [`environment({ name: 'dev'«→, class: 'non-production'» })`, 'needs class', 'environment'],
  [
    sales() + db() + `expose({ to: db.in(dev), from: «plain→lab2», via: loadBalancer() })`,
    'has no nodeCidr, which an expose() that lets its pods in needs',
    'cluster',
  ],
]);

ruleCases('ineffective-prop', [
  [
    sales('', 'overrides: [{ environments: [dev], defaultDeny: false }]') +
      web('defaultDeny: true, overrides: [{ environments: [«prod→dev»], defaultDeny: false }]'),
    'defaultDeny cannot open ingress and egress for "cart-prod/web"',
    'defaultDeny',
  ],
  [sales() + db() + `expose({ to: db, from: «cart→world()», via: loadBalancer() })`, 'a call is enough', 'from'],
]);

const ADMINS = `owner: owner({ name: 'admins', groups: { admin: 'oidc:admins' } })`;

ruleCases('undefined-value', [
  [sales(ADMINS, `access: «undefined→'view'»`), "the owner's groups get their full roles", 'access'],
  [sales(ADMINS, `owner: «undefined→team»`), "the domain's owner gets roles in it", 'owner'],
  [sales(ADMINS, `overrides: «undefined→[]»`), 'no environment is stricter than the others', 'overrides'],
  [
    sales(ADMINS, `overrides: [{ environments: [prod], access: «undefined→'view'» }]`),
    "it does not limit the owner's roles",
    'access',
  ],
  [
    sales('', `defaultDeny: false, overrides: [{ environments: [prod], defaultDeny: «undefined→true» }]`),
    'it does not isolate the namespace',
    'defaultDeny',
  ],
  [sales() + web('clusters: «undefined→[lab]»'), 'the app runs in every cluster of its namespace', 'clusters'],
]);
