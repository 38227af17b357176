/** The thread of a `HeadStart`. It answers an empty batch with the survey of all batches before it. */
import { parentPort, workerData } from 'node:worker_threads';
import { Surveyor, type Batch, type SurveyTask } from './survey.js';

const surveyor = new Surveyor(workerData as SurveyTask);

parentPort?.on('message', (batch: Batch) => {
  if (batch.length > 0) surveyor.take(batch);
  else parentPort?.postMessage(surveyor.survey);
});
