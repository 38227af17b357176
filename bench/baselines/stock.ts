// cdk8s as it comes, handed the finished objects. Arguments: CHARTS.json OUT
import { readFileSync } from 'node:fs';
import { ApiObject, App, Chart } from 'cdk8s';
import type { Manifest } from '../tree.js';

const [input = '', outdir] = process.argv.slice(2);
const app = new App({ outdir });
for (const [index, objects] of (JSON.parse(readFileSync(input, 'utf8')) as Manifest[][]).entries()) {
  const chart = new Chart(app, `chart-${index}`);
  for (const [position, object] of objects.entries()) new ApiObject(chart, `object-${position}`, object);
}
app.synth();
