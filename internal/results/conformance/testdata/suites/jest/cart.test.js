describe('cart', () => {
  test('adds an item', () => {});
  test.skip('ships abroad', () => {});
  describe('total', () => {
    test('includes tax', () => {
      console.log('connection refused, using the cached rate');
      expect(100).toBe(119);
    });
  });
  test('applies a coupon', () => {
    throw new TypeError('coupon is not a function');
  });
});
