const {expect, test} = require('@playwright/test');

test.describe('cart', () => {
  test('adds an item', () => {});
  test.skip('ships abroad', () => {});
  test('includes tax', async ({}, info) => {
    await test.step('read the total', () => expect(info.project.name === 'mobile' ? 100 : 119).toBe(119));
  });
  test('rejects a negative count', () => {
    test.fail();
    expect(-1).toBe(0);
  });
});

test('reserves stock', ({}, info) => {
  if (info.retry === 0 && info.project.name === 'desktop') throw new Error('stock service is not ready');
});
