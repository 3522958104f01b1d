const assert = require('node:assert');

describe('cart', () => {
  it('adds an item', () => {});
  it.skip('ships abroad', () => {});
  it('applies a coupon', () => {
    throw new TypeError('coupon is not a function');
  });
  let attemptCount = 0;
  it('reserves stock', function () {
    this.retries(1);
    if (attemptCount++ === 0) throw new Error('stock service is not ready');
  });
  describe('total', () => {
    it('includes tax', () => assert.strictEqual(100, 119));
  });
});

describe('checkout', () => {
  before(() => {
    throw new Error('no payment provider');
  });
  it('charges the card', () => {});
});
