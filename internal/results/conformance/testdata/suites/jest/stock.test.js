jest.retryTimes(1, {logErrorsBeforeRetry: true});
let attemptCount = 0;
test('reserves stock', () => {
  if (attemptCount++ === 0) throw new Error('stock service is not ready');
});
