jest.retryTimes(1);
let attempts = 0;

describe("cart", () => {
  test("adds an item", () => {});
  test("totals two items", () => expect(3).toBe(4));
  test.skip("wraps a gift", () => {});
  test("drains", () => expect(++attempts).toBe(2));
  test("waits for stock", () => new Promise(() => {}), 50);
});
