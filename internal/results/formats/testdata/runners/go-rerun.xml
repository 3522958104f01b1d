<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="17" failures="13" errors="0" time="0.990126">
	<testsuite tests="17" failures="13" skipped="1" time="0.004000" name="shop.example/cart" timestamp="2027-01-08T05:37:02Z">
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
		<testcase classname="shop.example/cart" name="TestGift" time="0.000000">
			<skipped message="=== RUN   TestGift&#xA;    cart_test.go:28: no gift service&#xA;--- SKIP: TestGift (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop.example/cart" name="TestAdd" time="0.000000"></testcase>
		<testcase classname="shop.example/cart" name="TestTotal/empty" time="0.000000"></testcase>
		<testcase classname="shop.example/cart" name="TestDrain" time="0.000000"></testcase>
	</testsuite>
</testsuites>