<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="2" failures="0" errors="1" time="0.026784294">
    <testsuite name="unhandled.test.js" timestamp="2027-01-08T05:28:05.359Z" hostname="runner" tests="1" failures="0" errors="0" skipped="0" time="0.026784294">
        <testcase classname="unhandled.test.js" name="starts a refresh" time="0.024578949">
        </testcase>
    </testsuite>
    <testsuite name="vitest unhandled errors" timestamp="2027-01-08T05:28:05.361Z" hostname="runner" tests="1" failures="0" errors="1" skipped="0" time="0">
        <testcase classname="vitest unhandled errors" name="Unhandled Rejection: refresh is not a function" time="0">
            <error message="refresh is not a function" type="TypeError">
TypeError: refresh is not a function
 ❯ unhandled.test.js:4:18

This error originated in &quot;unhandled.test.js&quot; test file. It doesn&apos;t mean the error was thrown inside the file itself, but while it was running.
The last test to run before this error was &quot;starts a refresh&quot;. This means either:
- the error was thrown while Vitest was running this test, or
- the error was thrown after the test completed, and this was the most recent test at that point.
            </error>
        </testcase>
    </testsuite>
</testsuites>
