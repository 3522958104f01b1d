<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="5" failures="2" errors="1" time="0.816">
  <testsuite name="cart" errors="0" failures="2" skipped="1" timestamp="2027-01-06T06:16:01" time="0.507" tests="5">
    <testcase classname="cart adds an item" name="cart adds an item" time="0.002">
    </testcase>
    <testcase classname="cart totals two items" name="cart totals two items" time="0.002">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 4
Received: 3
    at Object.toBe (/src/jest/shop.test.js:6:44)
    at Promise.finally.completed (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at rerunTest (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:977:7)
    at _runTestsForDescribeBlockOnce (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1033:5)
    at _runTestsForDescribeBlock (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/jest/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/jest/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/jest/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart wraps a gift" name="cart wraps a gift" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart drains" name="cart drains" time="0.001">
    </testcase>
    <testcase classname="cart waits for stock" name="cart waits for stock" time="0.052">
      <failure>Error: thrown: &quot;Exceeded timeout of 50 ms for a test.
Add a timeout value to this test to increase the timeout, if this is a long-running test. See https://jestjs.io/docs/api#testname-fn-timeout.&quot;
    at _getError (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1985:12)
    at Array.map (&lt;anonymous&gt;)
    at makeSingleTestResult (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1915:38)
    at makeTestResults (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1945:26)
    at makeRunResult (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:1876:18)
    at run (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:797:35)
    at runAndTransformResultsToJestFormat (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/jest/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/jest/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/jest/node_modules/jest-runner/build/index.js:315:7)

[cause]: Error: thrown: &quot;Exceeded timeout of 50 ms for a test.
Add a timeout value to this test to increase the timeout, if this is a long-running test. See https://jestjs.io/docs/api#testname-fn-timeout.&quot;
    at test (/src/jest/shop.test.js:9:3)
    at _dispatchDescribe (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:626:26)
    at describe (/src/jest/node_modules/jest-circus/build/jestAdapterInit.js:594:44)
    at Object.describe (/src/jest/shop.test.js:4:1)
    at ModuleExecutor.exec (/src/jest/node_modules/jest-runtime/build/index.js:3055:26)
    at CjsLoader.loadModule (/src/jest/node_modules/jest-runtime/build/index.js:440:36)
    at CjsLoader.requireModule (/src/jest/node_modules/jest-runtime/build/index.js:335:12)
    at Runtime.requireModule (/src/jest/node_modules/jest-runtime/build/index.js:4981:27)
    at jestAdapter (/src/jest/node_modules/jest-circus/build/runner.js:96:13)
    at runTestInternal (/src/jest/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/jest/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
  <testsuite name="broken.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="broken.test.js" time="0">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./missing&apos; from &apos;broken.test.js&apos;

    &gt; 1 | require(&quot;./missing&quot;);
        | ^
      2 |

      at Resolver._throwModNotFoundError (node_modules/jest-resolve/build/index.js:1031:11)
      at Object.require (broken.test.js:1:1)
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="broken.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/src/jest/broken.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;./missing&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;./missing&apos; from &apos;broken.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>