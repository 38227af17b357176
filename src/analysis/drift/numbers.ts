import { readBareScalar } from '../../tree/go-scalars.js';
import { readYamlDocuments } from '../../tree/read-yaml.js';
import { getOrAdd } from '../../util/collections.js';
import { isPlainRecord, mapValues, valueAt } from '../../util/records.js';
import { candidatesIn, identityOf, type Candidate } from '../input/objects.js';
import type { FileSet, Manifest } from '../input/types.js';
import { textAt } from '../labels.js';

/** Text that may have stood without quotes, such as `0644`, `1.0` or `True`, and then is no text to kustomize. */
function isDoubtful(value: unknown): boolean {
  if (typeof value !== 'string' || !/^[-+.\dTF]/.test(value)) return false;
  const bare = readBareScalar(value);
  return typeof bare !== 'string' && `${bare}` !== value;
}

function holdsDoubt(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).some(holdsDoubt) : isDoubtful(value);
}

function settled(value: unknown, applied: unknown): unknown {
  if (Array.isArray(value)) return value.map((item, index) => settled(item, valueAt(applied, index)));
  if (isPlainRecord(value)) return mapValues(value, (child, key) => settled(child, valueAt(applied, key)));
  // Only another reading of the same word counts: a patch may have put quite another value there.
  const text = textAt(value);
  if (text === undefined || textAt(applied) === undefined) return value;
  return [text, readBareScalar(text), Buffer.from(text, 'base64').toString()].includes(applied as string)
    ? applied
    : value;
}

/**
 * The reader of manifests keeps `0644` as text, for the sake of labels. The cluster gets 420, and so that is what the
 * compiler has recorded. The few files that hold such a word are read again, as kustomize reads them.
 */
export function withNumbersAsApplied(files: FileSet): (manifest: Manifest) => Manifest {
  const read = new Map<string, Candidate[]>();
  const objectsIn = (path: string): Candidate[] => {
    const file = readYamlDocuments(Buffer.from(files.read(path)));
    return 'documents' in file ? file.documents.flatMap(({ value }) => candidatesIn(value)) : [];
  };
  const tagged = new Map<string, boolean>();
  // Only a user's copied file can have one, such as !!binary.
  const hasTag = (path: string): boolean =>
    path.includes('.manifest') && getOrAdd(tagged, path, () => Buffer.from(files.read(path)).includes('!!'));
  return (manifest) => {
    if (!holdsDoubt(manifest.body) && !hasTag(manifest.path)) return manifest;
    const namesakes = getOrAdd(read, manifest.path, () => objectsIn(manifest.path)).filter(({ body }) => {
      const { group, kind, name } = identityOf(body) ?? {};
      return group === manifest.group && kind === manifest.kind && name === manifest.name;
    });
    // A patch may have given it its namespace.
    const [applied] = [manifest.namespace, undefined].flatMap((namespace) =>
      namesakes.filter(({ body }) => (textAt(body, 'metadata', 'namespace') || undefined) === namespace),
    );
    const body = settled(manifest.body, (applied ?? namesakes[0])?.body) as Manifest['body'];
    return { ...manifest, body, positionOf: (field) => manifest.positionOf(field) };
  };
}
