import {test} from 'vitest';

test('starts a refresh', async () => {
  Promise.reject(new TypeError('refresh is not a function'));
  await new Promise(resolve => setTimeout(resolve, 20));
});
