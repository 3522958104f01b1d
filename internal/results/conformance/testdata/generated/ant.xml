<?xml version="1.0" encoding="UTF-8" ?>
<testsuite errors="2" failures="1" hostname="runner" name="shop.CartTest" skipped="1" tests="5" time="0.16" timestamp="2027-01-08T05:28:40">
  <testcase classname="shop.CartTest" name="shipsAbroad" time="0.0">
    <skipped />
  </testcase>
  <testcase classname="shop.CartTest" name="includesTax" time="0.013">
    <failure message="expected:&lt;119&gt; but was:&lt;100&gt;" type="junit.framework.AssertionFailedError">junit.framework.AssertionFailedError: expected:&lt;119&gt; but was:&lt;100&gt;
	at shop.CartTest.includesTax(CartTest.java:20)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
</failure>
  </testcase>
  <testcase classname="shop.CartTest" name="reservesStock" time="0.003">
    <error message="stock service is not ready" type="java.lang.IllegalStateException">java.lang.IllegalStateException: stock service is not ready
	at shop.CartTest.reservesStock(CartTest.java:31)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
</error>
  </testcase>
  <testcase classname="shop.CartTest" name="addsAnItem" time="0.001" />
  <testcase classname="shop.CartTest" name="appliesACoupon" time="0.002">
    <error message="coupon has no kind" type="java.lang.IllegalStateException">java.lang.IllegalStateException: coupon has no kind
	at shop.CartTest.appliesACoupon(CartTest.java:25)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
	at java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)
	at java.base/jdk.internal.reflect.DelegatingMethodAccessorImpl.invoke(DelegatingMethodAccessorImpl.java:43)
Caused by: java.lang.NullPointerException: kind
</error>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
