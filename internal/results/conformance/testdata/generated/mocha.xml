<testsuite name="Mocha Tests" tests="5" failures="0" errors="3" skipped="0" timestamp="Fri, 08 Jan 2027 05:46:00 GMT" time="0.01">
<testcase classname="cart" name="adds an item" file="/src/mocha/cart.spec.js" time="0"/>
<testcase classname="cart" name="ships abroad" file="/src/mocha/cart.spec.js" time="0"><skipped/></testcase>
<testcase classname="cart" name="applies a coupon" file="/src/mocha/cart.spec.js" time="0"><failure>coupon is not a function
TypeError: coupon is not a function
    at Context.&#x3C;anonymous&#x3E; (cart.spec.js:7:11)
    at process.processImmediate (node:internal/timers:574:21)</failure></testcase>
<testcase classname="cart" name="reserves stock" file="/src/mocha/cart.spec.js" time="0"/>
<testcase classname="cart total" name="includes tax" file="/src/mocha/cart.spec.js" time="0.001"><failure>Expected values to be strictly equal:

100 !== 119


      + expected - actual

      -100
      +119
      
AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

100 !== 119

    at Context.&#x3C;anonymous&#x3E; (cart.spec.js:15:37)
    at process.processImmediate (node:internal/timers:574:21)</failure></testcase>
<testcase classname="checkout" name="&#x22;before all&#x22; hook for &#x22;charges the card&#x22;" file="/src/mocha/cart.spec.js" time="0.004"><failure>no payment provider
Error: no payment provider
    at Context.&#x3C;anonymous&#x3E; (cart.spec.js:21:11)
    at process.processImmediate (node:internal/timers:574:21)</failure></testcase>
</testsuite>
