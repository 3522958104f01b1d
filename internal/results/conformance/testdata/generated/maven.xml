<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="shop.CartTest" time="0.076" tests="8" errors="3" skipped="1" failures="2">
  <testcase name="shipsAbroad" classname="shop.CartTest" time="0">
    <skipped/>
  </testcase>
  <testcase name="includesTax" classname="shop.CartTest" time="0.013">
    <failure message="expected:&lt;119&gt; but was:&lt;100&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<119> but was:<100>
	at shop.CartTest.includesTax(CartTest.java:20)
]]></failure>
    <rerunFailure message="expected:&lt;119&gt; but was:&lt;100&gt;" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: expected:<119> but was:<100>
	at shop.CartTest.includesTax(CartTest.java:20)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="reservesStock" classname="shop.CartTest" time="0">
    <flakyError message="stock service is not ready" type="java.lang.IllegalStateException">
      <stackTrace>java.lang.IllegalStateException: stock service is not ready
	at shop.CartTest.reservesStock(CartTest.java:31)
</stackTrace>
    </flakyError>
  </testcase>
  <testcase name="addsAnItem" classname="shop.CartTest" time="0"/>
  <testcase name="appliesACoupon" classname="shop.CartTest" time="0.001">
    <error message="coupon has no kind" type="java.lang.IllegalStateException">java.lang.IllegalStateException: coupon has no kind
	at shop.CartTest.appliesACoupon(CartTest.java:25)
Caused by: java.lang.NullPointerException: kind
	at shop.CartTest.appliesACoupon(CartTest.java:25)
</error>
    <rerunError message="coupon has no kind" type="java.lang.IllegalStateException">
      <stackTrace>java.lang.IllegalStateException: coupon has no kind
	at shop.CartTest.appliesACoupon(CartTest.java:25)
Caused by: java.lang.NullPointerException: kind
	at shop.CartTest.appliesACoupon(CartTest.java:25)
</stackTrace>
    </rerunError>
  </testcase>
</testsuite>