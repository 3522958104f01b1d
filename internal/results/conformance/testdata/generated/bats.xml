<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.027">
<testsuite name="cart.bats" tests="4" failures="2" errors="0" skipped="1" time="0.027" timestamp="2027-01-08T05:46:53" hostname="runner">
    <testcase classname="cart.bats" name="adds an item" time="0.012" />
    <testcase classname="cart.bats" name="includes tax" time="0.007">
        <failure type="failure">(in test file cart.bats, line 7)
  `[ 100 -eq 119 ]&#39; failed
total is 100</failure>
    </testcase>
    <testcase classname="cart.bats" name="ships abroad" time="0">
        <skipped>no carrier</skipped>
    </testcase>
    <testcase classname="cart.bats" name="applies a coupon" time="0.008">
        <failure type="failure">(in test file cart.bats, line 15)
  `apply_coupon&#39; failed with status 127
/src/bats/cart.bats: line 15: apply_coupon: command not found</failure>
    </testcase>

</testsuite>
</testsuites>
