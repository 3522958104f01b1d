<?xml version="1.0" encoding="utf-8"?>
<test-run id="0" result="Failed" total="4" passed="1" failed="2" skipped="1">
  <test-suite type="TestFixture" name="CartTests" fullname="Shop.CartTests" result="Failed" site="Child">
    <failure><message><![CDATA[One or more child tests had errors]]></message></failure>
    <test-case name="AddsAnItem" fullname="Shop.CartTests.AddsAnItem" classname="Shop.CartTests" result="Passed" duration="0.001" />
    <test-case name="ShipsAbroad" fullname="Shop.CartTests.ShipsAbroad" classname="Shop.CartTests" result="Skipped" label="Ignored">
      <reason><message><![CDATA[no carrier]]></message></reason>
    </test-case>
    <test-case name="IncludesTax(rate: 0.19)" fullname="Shop.CartTests.IncludesTax(rate: 0.19)" classname="Shop.CartTests" result="Failed">
      <failure>
        <message><![CDATA[  Expected: 119
  But was:  100
]]></message>
        <stack-trace><![CDATA[   at Shop.CartTests.IncludesTax(Double rate) in /src/Shop.Tests/CartTests.cs:line 20]]></stack-trace>
      </failure>
      <output><![CDATA[connection refused, using the cached rate]]></output>
      <assertions><assertion result="Failed"><message><![CDATA[  Expected: 119]]></message></assertion></assertions>
    </test-case>
    <test-case name="AppliesACoupon" fullname="Shop.CartTests.AppliesACoupon" classname="Shop.CartTests" result="Failed" label="Error">
      <failure><message><![CDATA[System.InvalidOperationException : coupon has no kind]]></message></failure>
    </test-case>
  </test-suite>
</test-run>
