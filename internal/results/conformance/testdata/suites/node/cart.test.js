const assert = require('node:assert');
const {describe, it} = require('node:test');

describe('cart', () => {
  it('adds an item', () => {});
  it('ships abroad', {skip: true}, () => {});
  it('rounds the total', {todo: true}, () => assert.fail('not implemented'));
  it('includes tax', () => assert.strictEqual(100, 119));
});
it('applies a coupon', () => {
  throw new TypeError('coupon is not a function');
});
