<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="7" failures="4" errors="0" time="0.018445478">
    <testsuite name="cart.test.js" timestamp="2027-01-08T05:28:04.520Z" hostname="runner" tests="6" failures="3" errors="0" skipped="1" time="0.018445478">
        <testcase classname="cart.test.js" name="cart &gt; adds an item" time="0.002992061">
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; ships abroad" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; total &gt; includes tax" time="0.01018072">
            <system-out>
connection refused, using the cached rate

            </system-out>
            <failure message="expected 100 to be 119 // Object.is equality" type="AssertionError">
AssertionError: expected 100 to be 119 // Object.is equality

- Expected
+ Received

- 119
+ 100

 ❯ cart.test.js:9:19
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; applies a percent coupon" time="0.000914335">
            <failure message="coupon is not a function" type="TypeError">
TypeError: coupon is not a function
 ❯ coupon cart.test.js:13:11
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="cart &gt; applies a fixed coupon" time="0.000376786">
            <failure message="coupon is not a function" type="TypeError">
TypeError: coupon is not a function
 ❯ coupon cart.test.js:13:11
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="reserves stock" time="0.000793628">
        </testcase>
    </testsuite>
    <testsuite name="import.test.js" timestamp="2027-01-08T05:28:04.527Z" hostname="runner" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="import.test.js" name="import.test.js" time="0">
            <failure message="Cannot find module &apos;./missing.js&apos; imported from /src/vitest/import.test.js" type="Error">
Error: Cannot find module &apos;./missing.js&apos; imported from /src/vitest/import.test.js
 ❯ import.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;ERR_MODULE_NOT_FOUND&apos; }
            </failure>
        </testcase>
    </testsuite>
</testsuites>
