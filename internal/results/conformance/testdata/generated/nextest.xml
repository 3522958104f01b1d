<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="4" failures="2" errors="0" uuid="094e7bd2-d11a-4cff-baee-6c25371120cb" timestamp="2027-01-08T05:46:03.618+00:00" time="0.082">
    <testsuite name="shop" tests="3" disabled="0" errors="0" failures="1">
        <testcase name="cart::adds_an_item" classname="shop" timestamp="2027-01-08T05:46:03.619+00:00" time="0.011">
        </testcase>
        <testcase name="cart::includes_tax" classname="shop" timestamp="2027-01-08T05:46:03.630+00:00" time="0.007">
            <failure message="thread &apos;cart::includes_tax&apos; (20293) panicked at src/lib.rs:20:9" type="test failure with exit code 101">thread &apos;cart::includes_tax&apos; (20293) panicked at src/lib.rs:20:9:
assertion `left == right` failed
  left: 100
 right: 119
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <rerunFailure timestamp="2027-01-08T05:46:03.644+00:00" time="0.010" message="thread &apos;cart::includes_tax&apos; (20295) panicked at src/lib.rs:20:9" type="test failure with exit code 101">thread &apos;cart::includes_tax&apos; (20295) panicked at src/lib.rs:20:9:
assertion `left == right` failed
  left: 100
 right: 119
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
connection refused, using the cached rate
test cart::includes_tax ... FAILED

failures:

failures:
    cart::includes_tax

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;cart::includes_tax&apos; (20295) panicked at src/lib.rs:20:9:
assertion `left == right` failed
  left: 100
 right: 119
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
connection refused, using the cached rate
test cart::includes_tax ... FAILED

failures:

failures:
    cart::includes_tax

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;cart::includes_tax&apos; (20293) panicked at src/lib.rs:20:9:
assertion `left == right` failed
  left: 100
 right: 119
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="cart::reserves_stock" classname="shop" timestamp="2027-01-08T05:46:03.667+00:00" time="0.011">
            <flakyFailure timestamp="2027-01-08T05:46:03.655+00:00" time="0.011" message="thread &apos;cart::reserves_stock&apos; (20297) panicked at src/lib.rs:26:9" type="test failure with exit code 101">thread &apos;cart::reserves_stock&apos; (20297) panicked at src/lib.rs:26:9:
stock service is not ready
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                <system-out>
running 1 test
test cart::reserves_stock ... FAILED

failures:

failures:
    cart::reserves_stock

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 0.00s

</system-out>
                <system-err>
thread &apos;cart::reserves_stock&apos; (20297) panicked at src/lib.rs:26:9:
stock service is not ready
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
    <testsuite name="shop::checkout" tests="1" disabled="0" errors="0" failures="1">
        <testcase name="charges_the_card" classname="shop::checkout" timestamp="2027-01-08T05:46:03.678+00:00" time="0.007">
            <failure message="Error: &quot;no payment provider&quot;" type="test failure with exit code 101">Error: &quot;no payment provider&quot;</failure>
            <rerunFailure timestamp="2027-01-08T05:46:03.686+00:00" time="0.013" message="Error: &quot;no payment provider&quot;" type="test failure with exit code 101">Error: &quot;no payment provider&quot;
                <system-out>
running 1 test
test charges_the_card ... FAILED

failures:

failures:
    charges_the_card

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

</system-out>
                <system-err>Error: &quot;no payment provider&quot;
</system-err>
            </rerunFailure>
            <system-out>
running 1 test
test charges_the_card ... FAILED

failures:

failures:
    charges_the_card

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

</system-out>
            <system-err>Error: &quot;no payment provider&quot;
</system-err>
        </testcase>
    </testsuite>
</testsuites>
