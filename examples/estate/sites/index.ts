import { estate } from './estate.js';

export default estate();
