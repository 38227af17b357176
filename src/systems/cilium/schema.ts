import * as z from 'zod';
import { helmShape } from '../../model/schema/app.js';
import { choice, depending, listOf, oneOrMany, options, scalar, type Shape } from '../../model/schema/builders.js';
import { isRe2 } from '../../model/schema/flows.js';
import * as is from '../../model/schema/values.js';
import type { BgpPeerProps, BgpProps, CiliumProps, CrdSourceProps, CrdsProps, PoolProps } from './cilium.js';
import type { ClusterMeshProps, MemberProps } from './cluster-mesh.js';

const gitSource = options<CrdSourceProps>({
  repository: is
    .matching('an https:// URL', /^https:\/\/[\w.~%:/+-]+$/, "'https://git.example/mirrors/gateway-api'")
    .optional(),
  tag: is.matching('a git tag', /^\w[\w.+-]*$/, "'v1.4.1'").optional(),
});
const crdSource = depending((value) => (typeof value === 'boolean' ? is.flag : gitSource)).optional();

const asn = is.wholeNumber(1, 2 ** 32 - 2);

const bgp = options<BgpProps>({
  asn,
  peers: listOf(options<BgpPeerProps>({ address: is.ipAddress, asn: asn.optional() }), 1),
  nodeSelector: is.selector.optional(),
  holdTimeSeconds: is.wholeNumber(3, 65535).optional(),
  passwordSecret: is.objectName.optional(),
});

export const ciliumShape: Shape<CiliumProps> = {
  version: is.matching('an exact version', /^v?\d+\.\d+\.\d+(-[a-z0-9.]+)?$/, "'1.19.6'").optional(),
  install: is.flag.optional(),
  clusterName: is.dnsLabel(32).optional(),
  repository: helmShape.repository.optional(),
  routing: choice('vxlan', 'geneve', 'native').optional(),
  nativeRoutingCidr: is.cidrPerFamily.optional(),
  encryption: choice('wireguard', 'ipsec', 'none').optional(),
  kubeProxyReplacement: is.flag.optional(),
  loadBalancer: options<PoolProps>({
    cidr: oneOrMany(is.cidr),
    announce: choice('l2', 'bgp').optional(),
    bgp: bgp.optional(),
    interfaces: oneOrMany(is.satisfying('an RE2 regular expression', isRe2, "'^eth[0-9]+$'")).optional(),
  }).optional(),
  crds: options<CrdsProps>({ gatewayApi: crdSource, mcsApi: crdSource }).optional(),
  values: is.helmValues(false).optional(),
  waive: is.waive,
};

export const memberShape: Shape<MemberProps> = {
  cluster: is.handleOrName('cluster'),
  // Its range depends on the mesh, and has a rule of its own.
  id: scalar('a whole number', z.int(), 'Write a number from 1 to 255, without quotes.'),
  address: is.ipAddress,
};

export const clusterMeshShape: Shape<ClusterMeshProps> = {
  name: is.dnsLabel(),
  members: listOf(options<MemberProps>(memberShape), 1),
  discovery: choice('global-service', 'mcs').optional(),
  applyImports: is.flag.optional(),
  cacheTTL: is.matching('a duration', /^(?=.)(\d{1,5}h)?(\d{1,6}m)?(\d{1,8}s)?$/, "'90s' or '2m'").optional(),
  maxConnectedClusters: scalar('255 or 511', z.literal([255, 511]), 'Write 255 or 511, without quotes.').optional(),
  authMode: choice('cluster', 'migration').optional(),
  waive: is.waive,
};
