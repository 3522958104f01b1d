import {describe, expect, test} from 'vitest';

describe('cart', () => {
  test('adds an item', () => {});
  test.skip('ships abroad', () => {});
  describe('total', () => {
    test('includes tax', () => {
      console.log('connection refused, using the cached rate');
      expect(100).toBe(119);
    });
  });
  const coupon = () => {
    throw new TypeError('coupon is not a function');
  };
  test.each(['percent', 'fixed'])('applies a %s coupon', coupon);
});

let attemptCount = 0;
test('reserves stock', {retry: 1}, () => {
  if (attemptCount++ === 0) throw new Error('stock service is not ready');
});
