<?xml version="1.0" encoding="utf-8"?>
<assemblies>
  <assembly name="/src/Shop.Tests.dll" test-framework="xUnit.net 2.9.3" total="4" passed="1" failed="2" skipped="1" errors="0">
    <errors />
    <collection name="Test collection for Shop.CartTests">
      <test name="Shop.CartTests.AddsAnItem" type="Shop.CartTests" method="AddsAnItem" time="0.001" result="Pass" />
      <test name="Shop.CartTests.ShipsAbroad" type="Shop.CartTests" method="ShipsAbroad" result="Skip"><reason>no carrier</reason></test>
      <test name="Shop.CartTests.IncludesTax(rate: 0.19)" type="Shop.CartTests" method="IncludesTax" time="0.189" result="Fail">
        <output>connection refused, using the cached rate</output>
        <failure exception-type="Xunit.Sdk.EqualException">
          <message><![CDATA[Assert.Equal() Failure: Values differ
Expected: 119
Actual:   100]]></message>
          <stack-trace><![CDATA[   at Shop.CartTests.IncludesTax(Double rate) in /src/Shop.Tests/CartTests.cs:line 20]]></stack-trace>
        </failure>
      </test>
      <test name="Shop.CartTests.AppliesACoupon" type="Shop.CartTests" method="AppliesACoupon" result="Fail">
        <failure exception-type="System.InvalidOperationException"><message>System.InvalidOperationException : coupon has no kind</message></failure>
      </test>
    </collection>
  </assembly>
</assemblies>
