<testsuites id="" name="" tests="10" failures="1" skipped="2" errors="0" time="3.3634350000000004">
<testsuite name="cart.spec.js" timestamp="2027-01-08T05:28:10.055Z" hostname="desktop" tests="5" failures="0" skipped="1" time="0.025" errors="0">
<testcase name="cart › adds an item" classname="cart.spec.js" time="0.004">
</testcase>
<testcase name="cart › ships abroad" classname="cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="cart › includes tax" classname="cart.spec.js" time="0.008">
</testcase>
<testcase name="cart › rejects a negative count" classname="cart.spec.js" time="0.007">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../src/playwright/test-results/cart-cart-rejects-a-negative-count-desktop/error-context.md]]
]]>
</system-out>
</testcase>
<testcase name="reserves stock" classname="cart.spec.js" time="0.006">
<system-out>
<![CDATA[
[[ATTACHMENT|../src/playwright/test-results/cart-reserves-stock-desktop/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2027-01-08T05:28:10.055Z" hostname="mobile" tests="5" failures="1" skipped="1" time="0.035" errors="0">
<testcase name="cart › adds an item" classname="cart.spec.js" time="0.003">
</testcase>
<testcase name="cart › ships abroad" classname="cart.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="cart › includes tax" classname="cart.spec.js" time="0.02">
<system-out>
<![CDATA[
[[ATTACHMENT|../src/playwright/test-results/cart-cart-includes-tax-mobile/error-context.md]]

[[ATTACHMENT|../src/playwright/test-results/cart-cart-includes-tax-mobile-retry1/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [mobile] › cart.spec.js:6:3 › cart › includes tax › read the total ───────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 119
    Received: 100

       5 |   test.skip('ships abroad', () => {});
       6 |   test('includes tax', async ({}, info) => {
    >  7 |     await test.step('read the total', () => expect(info.project.name === 'mobile' ? 100 : 119).toBe(119));
         |                                                                                                ^
       8 |   });
       9 |   test('rejects a negative count', () => {
      10 |     test.fail();
        at /src/playwright/cart.spec.js:7:96
        at /src/playwright/cart.spec.js:7:5

    Error Context: test-results/cart-cart-includes-tax-mobile/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 119
    Received: 100

       5 |   test.skip('ships abroad', () => {});
       6 |   test('includes tax', async ({}, info) => {
    >  7 |     await test.step('read the total', () => expect(info.project.name === 'mobile' ? 100 : 119).toBe(119));
         |                                                                                                ^
       8 |   });
       9 |   test('rejects a negative count', () => {
      10 |     test.fail();
        at /src/playwright/cart.spec.js:7:96
        at /src/playwright/cart.spec.js:7:5

    Error Context: test-results/cart-cart-includes-tax-mobile-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="cart › rejects a negative count" classname="cart.spec.js" time="0.012">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../src/playwright/test-results/cart-cart-rejects-a-negative-count-mobile/error-context.md]]
]]>
</system-out>
</testcase>
<testcase name="reserves stock" classname="cart.spec.js" time="0">
</testcase>
</testsuite>
</testsuites>