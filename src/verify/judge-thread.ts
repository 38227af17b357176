/** The thread of a `FastTrack`. */
import { parentPort } from 'node:worker_threads';
import { ReadingAhead, type Message } from './reading-ahead.js';

const reading = new ReadingAhead();

parentPort?.on('message', (message: Message) => {
  if ('files' in message) reading.take(message.files);
  else parentPort?.postMessage(reading.judge(message));
});
