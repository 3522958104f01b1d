<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="5" failures="2" errors="0" time="0.634">
  <testsuite name="cart" errors="0" failures="2" skipped="1" timestamp="2027-01-08T05:27:58" time="0.334" tests="4">
    <testcase classname="cart adds an item" name="cart adds an item" time="0.002">
    </testcase>
    <testcase classname="cart ships abroad" name="cart ships abroad" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart total includes tax" name="cart total includes tax" time="0.013">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 119
Received: 100
    at Object.toBe (/src/jest/cart.test.js:7:19)
    at Promise.finally.completed (/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart applies a coupon" name="cart applies a coupon" time="0">
      <failure>TypeError: coupon is not a function
    at Object.&lt;anonymous&gt; (/src/jest/cart.test.js:11:11)
    at Promise.finally.completed (/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2027-01-08T05:27:58" time="0.028" tests="1">
    <testcase classname=" reserves stock" name=" reserves stock" time="0">
    </testcase>
  </testsuite>
</testsuites>