<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="13" failures="12" errors="1" time="2.361506">
	<testsuite tests="0" failures="0" time="0.000000" name="" timestamp="0001-01-01T00:00:00Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="shop.example/broken" timestamp="2027-01-08T05:36:59Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;shop.example/broken [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="10" failures="7" skipped="1" time="0.005000" name="shop.example/cart" timestamp="2027-01-08T05:36:59Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
		<testcase classname="shop.example/cart" name="TestTotal/two_items" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotal/two_items&#xA;=== PAUSE TestTotal/two_items&#xA;=== CONT  TestTotal/two_items&#xA;    cart_test.go:14: total = 3, want 4&#xA;--- FAIL: TestTotal/two_items (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestTotal" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotal&#xA;--- FAIL: TestTotal (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestDiscount/expired" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestDiscount/expired&#xA;    cart_test.go:19: an expired code was accepted&#xA;--- FAIL: TestDiscount/expired (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestDiscount" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestDiscount&#xA;    cart_test.go:20: the ledger is unbalanced&#xA;--- FAIL: TestDiscount (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestCheckout/card" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCheckout/card&#xA;    cart_test.go:25: the card was declined&#xA;        with code 51&#xA;--- FAIL: TestCheckout/card (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestCheckout" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCheckout&#xA;    cart_test.go:24: opening the shop&#xA;--- FAIL: TestCheckout (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestDrain" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestDrain&#xA;    cart_test.go:33: 2 items left, want 0&#xA;--- FAIL: TestDrain (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/cart" name="TestGift" time="0.000000">
			<skipped message="=== RUN   TestGift&#xA;    cart_test.go:28: no gift service&#xA;--- SKIP: TestGift (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop.example/cart" name="TestAdd" time="0.000000"></testcase>
		<testcase classname="shop.example/cart" name="TestTotal/empty" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="1" failures="1" time="0.006000" name="shop.example/crash" timestamp="2027-01-08T05:36:59Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
		<testcase classname="shop.example/crash" name="TestIndex" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestIndex&#xA;--- FAIL: TestIndex (0.00s)&#xA;panic: assignment to entry in nil map [recovered, repanicked]&#xA;&#xA;goroutine 7 [running]:&#xA;testing.tRunner.func1.2({0x6b60c0, 0x6edec0})&#xA;&#x9;testing/testing.go:2125 +0x232&#xA;testing.tRunner.func1()&#xA;&#x9;testing/testing.go:2128 +0x329&#xA;panic({0x6b60c0?, 0x6edec0?})&#xA;&#x9;runtime/panic.go:859 +0x125&#xA;shop.example/crash.TestIndex(0x16aa1139a248?)&#xA;&#x9;shop.example/crash/crash_test.go:7 +0x28&#xA;testing.tRunner(0x16aa1139a248, 0x6d3b70)&#xA;&#x9;testing/testing.go:2195 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;testing/testing.go:2260 +0x4d4&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="2" failures="1" time="2.015000" name="shop.example/hang" timestamp="2027-01-08T05:36:59Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">panic: test timed out after 2s&#xA;&#x9;running tests:&#xA;&#x9;&#x9;TestWait (2s)&#xA;&#xA;goroutine 20 [running]:&#xA;testing.(*M).startAlarm.func1()&#xA;&#x9;testing/testing.go:2961 +0x34a&#xA;created by time.goFunc&#xA;&#x9;time/sleep.go:182 +0x2d&#xA;&#xA;goroutine 1 [chan receive]:&#xA;testing.(*T).Run(0x30f6494c8008, {0x555bcf?, 0x30f64943eaa0?}, 0x6d3c08)&#xA;&#x9;testing/testing.go:2268 +0x4f2&#xA;testing.runTests.func1(0x30f6494c8008)&#xA;&#x9;testing/testing.go:2744 +0x37&#xA;testing.tRunner(0x30f6494c8008, 0x30f64943ebc8)&#xA;&#x9;testing/testing.go:2195 +0xea&#xA;testing.runTests({0x556e1b, 0xc}, {0x5585a7, 0x11}, 0x30f64949e0a8, {0x6ef930, 0x2, 0x2}, {0xc2c83b5f78b102f1, 0x77397238, ...})&#xA;&#x9;testing/testing.go:2742 +0x510&#xA;testing.(*M).Run(0x30f64948c140)&#xA;&#x9;testing/testing.go:2602 +0x6af&#xA;main.main()&#xA;&#x9;_testmain.go:48 +0x9b&#xA;&#xA;goroutine 5 [sleep]:&#xA;time.Sleep(0xdf8475800)&#xA;&#x9;runtime/time.go:368 +0x165&#xA;shop.example/hang.TestWait(0x30f64944a008?)&#xA;&#x9;shop.example/hang/hang_test.go:10 +0x1d&#xA;testing.tRunner(0x30f64944a008, 0x6d3c08)&#xA;&#x9;testing/testing.go:2195 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;testing/testing.go:2260 +0x4d4&#xA;FAIL&#x9;shop.example/hang&#x9;2.015s&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/hang" name="TestWait" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestWait&#xA;</failure>
		</testcase>
		<testcase classname="shop.example/hang" name="TestQuick" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.003000" name="shop.example/setup" timestamp="2027-01-08T05:36:59Z">
		<properties>
			<property name="go.version" value="go1.27.5 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">cannot open the fixtures&#xA;FAIL&#x9;shop.example/setup&#x9;0.003s&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>