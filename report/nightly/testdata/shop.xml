<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="flakesift report" tests="12" failures="9" skipped="3">
	<testsuite name="Failed to pull image &#34;registry.example/shop/importer:2.4&#34;: 429 Too Many Requests - Server message: toomanyrequests: slow down" tests="1" failures="1" errors="0" id="1" time="0" timestamp="2026-03-12T23:12:03Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="active"></property>
			<property name="flakesift.fingerprint" value="216e64e38db5"></property>
			<property name="flakesift.rule" value="pull-limit"></property>
			<property name="flakesift.owner" value="@acme/infra"></property>
		</properties>
		<testcase name="test_import_from_bucket" classname="216e64e38db5">
			<failure message="[flake] Flaked 26 times, and was broken or a regression 4 times. Affected 31 of 420 runs in 3 jobs, on 17 PRs, and cost 20 h." type="flake"><![CDATA[Failed to pull image "registry.example/shop/importer:2.4": 429 Too Many Requests - Server message: toomanyrequests: slow down
pod: import-9bebb0da

Failed 31 of 420 executions (7.4%, 95% interval 5.2–10%).
2026-03-12 23:12 upgrade, run 8279, PR 539 https://ci.example/acme/shop/runs/8279
2026-03-12 08:01 e2e (openshift), run 8273, PR 536 https://ci.example/acme/shop/runs/8273
2026-03-11 16:02 upgrade, run 8266 https://ci.example/acme/shop/runs/8266
2026-03-11 04:03 upgrade, run 8261, PR 530 https://ci.example/acme/shop/runs/8261
2026-03-10 21:39 e2e (kind), run 8259, PR 529 https://ci.example/acme/shop/runs/8259]]></failure>
		</testcase>
	</testsuite>
	<testsuite name="AssertionError: total is 100.00 after coupon SPRING10, expected 90.00" tests="1" failures="1" errors="0" id="2" time="0" timestamp="2026-03-12T23:12:03Z">
		<properties>
			<property name="flakesift.verdict" value="regression"></property>
			<property name="flakesift.state" value="failing"></property>
			<property name="flakesift.fingerprint" value="aa5c0857a24b"></property>
		</properties>
		<testcase name="test_coupon_applies" classname="aa5c0857a24b">
			<failure message="[failing now] Failed the last 4 runs of e2e (kind) on main, and in every other job that runs it. Affected 24 of 420 runs in 3 jobs, on 4 PRs, and cost 16 h." type="regression"><![CDATA[AssertionError: total is 100.00 after coupon SPRING10, expected 90.00
order: order-be7d8b29

Failed 24 of 420 executions (5.7%, 95% interval 3.9–8.4%).
2026-03-12 23:12 upgrade, run 8279, PR 539 https://ci.example/acme/shop/runs/8279
2026-03-12 22:24 e2e (openshift), run 8279, PR 539 https://ci.example/acme/shop/runs/8279
2026-03-12 21:36 e2e (kind), run 8279, PR 539 https://ci.example/acme/shop/runs/8279
2026-03-12 20:48 upgrade, run 8278 https://ci.example/acme/shop/runs/8278
2026-03-12 20:00 e2e (openshift), run 8278 https://ci.example/acme/shop/runs/8278]]></failure>
		</testcase>
	</testsuite>
	<testsuite name="KeyError: &#39;refund_id&#39; in the webhook payload for charge-c37452d3" tests="1" failures="0" errors="0" id="3" skipped="1" time="0" timestamp="2026-03-02T08:18:15Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="fixed"></property>
			<property name="flakesift.fingerprint" value="bd9fa6f89699"></property>
		</properties>
		<testcase name="test_refund_webhook" classname="bd9fa6f89699">
			<skipped message="[probably fixed] Not seen in the last 319 runs; at its earlier rate the probability of that is under 0.1%. Affected 24 of 420 runs in 3 jobs, on 9 PRs, and cost 15 h." type="flake"><![CDATA[KeyError: 'refund_id' in the webhook payload for charge-c37452d3

Failed 24 of 420 executions (5.7%, 95% interval 3.9–8.4%).
2026-03-02 08:18 e2e (openshift), run 8173, PR 486 https://ci.example/acme/shop/runs/8173
2026-03-02 01:54 upgrade, run 8170 https://ci.example/acme/shop/runs/8170
2026-03-02 01:06 e2e (openshift), run 8170 https://ci.example/acme/shop/runs/8170
2026-03-01 19:31 e2e (kind), run 8168 https://ci.example/acme/shop/runs/8168
2026-03-01 15:31 e2e (openshift), run 8166 https://ci.example/acme/shop/runs/8166]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="AssertionError: POST /session returned 500: column accounts.locale does not exist" tests="2" failures="0" errors="0" id="4" skipped="2" time="0" timestamp="2026-03-08T23:18:54Z">
		<properties>
			<property name="flakesift.verdict" value="broken"></property>
			<property name="flakesift.state" value="fixed"></property>
			<property name="flakesift.fingerprint" value="e71cc45f1147"></property>
		</properties>
		<testcase name="test_login" classname="e71cc45f1147">
			<skipped message="[probably fixed] Not seen in the last 120 runs; at its earlier rate the probability of that is under 0.1%. Affected 18 of 420 runs in 3 jobs, on 3 PRs, and cost 10 h." type="broken"><![CDATA[AssertionError: POST /session returned 500: column accounts.locale does not exist
request: a421710f

Failed 36 of 840 executions (4.3%, 95% interval 3.1–5.9%).
2026-03-08 23:18 upgrade, run 8239, PR 519 https://ci.example/acme/shop/runs/8239
2026-03-08 22:30 e2e (openshift), run 8239, PR 519 https://ci.example/acme/shop/runs/8239
2026-03-08 21:43 e2e (kind), run 8239, PR 519 https://ci.example/acme/shop/runs/8239
2026-03-08 20:55 upgrade, run 8238 https://ci.example/acme/shop/runs/8238
2026-03-08 20:07 e2e (openshift), run 8238 https://ci.example/acme/shop/runs/8238]]></skipped>
		</testcase>
		<testcase name="test_password_reset" classname="e71cc45f1147">
			<skipped message="[probably fixed] Not seen in the last 120 runs; at its earlier rate the probability of that is under 0.1%. Affected 18 of 420 runs in 3 jobs, on 3 PRs, and cost 10 h." type="broken"></skipped>
		</testcase>
	</testsuite>
	<testsuite name="TimeoutError: route e2e-c706f512/storefront not admitted by the gateway after 60s" tests="3" failures="3" errors="0" id="5" time="0" timestamp="2026-03-12T00:01:42Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="active"></property>
			<property name="flakesift.fingerprint" value="09f12c764296"></property>
		</properties>
		<testcase name="test_route_admitted" classname="09f12c764296">
			<failure message="[flake] Flaked 16 times. Affected 17 of 420 runs in 3 jobs, on 7 PRs, and cost 8.8 h." type="flake"><![CDATA[TimeoutError: route e2e-c706f512/storefront not admitted by the gateway after 60s

Failed 51 of 1,260 executions (4.0%, 95% interval 3.1–5.3%).
2026-03-12 00:01 e2e (kind), run 8270 https://ci.example/acme/shop/runs/8270
2026-03-11 21:37 e2e (kind), run 8269, PR 534 https://ci.example/acme/shop/runs/8269
2026-03-11 16:02 upgrade, run 8266 https://ci.example/acme/shop/runs/8266
2026-03-11 04:51 e2e (kind), run 8262 https://ci.example/acme/shop/runs/8262
2026-03-11 03:15 e2e (openshift), run 8261, PR 530 https://ci.example/acme/shop/runs/8261]]></failure>
		</testcase>
		<testcase name="test_route_with_tls" classname="09f12c764296">
			<failure message="[flake] Flaked 16 times. Affected 17 of 420 runs in 3 jobs, on 7 PRs, and cost 8.8 h." type="flake"></failure>
		</testcase>
		<testcase name="test_wildcard_host" classname="09f12c764296">
			<failure message="[flake] Flaked 16 times. Affected 17 of 420 runs in 3 jobs, on 7 PRs, and cost 8.8 h." type="flake"></failure>
		</testcase>
	</testsuite>
	<testsuite name="AssertionError: stock of sku-e3305f41 went negative under two concurrent buyers" tests="1" failures="1" errors="0" id="6" time="0" timestamp="2026-03-11T23:13:46Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="active"></property>
			<property name="flakesift.fingerprint" value="0c20903dee3c"></property>
		</properties>
		<testcase name="test_reserve_last_item" classname="0c20903dee3c">
			<failure message="[flake] Flaked 9 times. Affected 9 of 420 runs in 3 jobs, on 3 PRs, and cost 4.9 h." type="flake"><![CDATA[AssertionError: stock of sku-e3305f41 went negative under two concurrent buyers

Failed 9 of 420 executions (2.1%, 95% interval 1.1–4.0%).
2026-03-11 23:13 upgrade, run 8269, PR 534 https://ci.example/acme/shop/runs/8269
2026-03-08 09:43 e2e (kind), run 8234 https://ci.example/acme/shop/runs/8234
2026-03-06 05:47 e2e (openshift), run 8212 https://ci.example/acme/shop/runs/8212
2026-03-05 09:49 e2e (kind), run 8204 https://ci.example/acme/shop/runs/8204
2026-03-03 03:28 e2e (openshift), run 8181, PR 490 https://ci.example/acme/shop/runs/8181]]></failure>
		</testcase>
	</testsuite>
	<testsuite name="TimeoutError: Storefront e2e-86e8571e/flash-sale was not Ready after 180s" tests="2" failures="2" errors="0" id="7" time="0" timestamp="2026-03-11T15:14:20Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="active"></property>
			<property name="flakesift.fingerprint" value="3fca71e0220b"></property>
		</properties>
		<testcase name="test_storefront_scales_up" classname="3fca71e0220b">
			<failure message="[flake] Flaked 8 times. Affected 8 of 140 runs, on 5 PRs, and cost 4.9 h." type="flake"><![CDATA[TimeoutError: Storefront e2e-86e8571e/flash-sale was not Ready after 180s

Failed 16 of 280 executions (5.7%, 95% interval 3.5–9.1%).
2026-03-11 15:14 e2e (openshift), run 8266 https://ci.example/acme/shop/runs/8266
2026-03-11 00:51 e2e (openshift), run 8260 https://ci.example/acme/shop/runs/8260
2026-03-08 22:30 e2e (openshift), run 8239, PR 519 https://ci.example/acme/shop/runs/8239
2026-03-03 17:51 e2e (openshift), run 8187, PR 493 https://ci.example/acme/shop/runs/8187
2026-03-03 05:52 e2e (openshift), run 8182 https://ci.example/acme/shop/runs/8182]]></failure>
		</testcase>
		<testcase name="test_storefront_rolls_back" classname="3fca71e0220b">
			<failure message="[flake] Flaked 8 times. Affected 8 of 140 runs, on 5 PRs, and cost 4.9 h." type="flake"></failure>
		</testcase>
	</testsuite>
	<testsuite name="LookupError: product-e3c178c3 is missing from the search index" tests="1" failures="1" errors="0" id="8" time="0" timestamp="2026-03-12T15:12:37Z">
		<properties>
			<property name="flakesift.verdict" value="flake"></property>
			<property name="flakesift.state" value="active"></property>
			<property name="flakesift.fingerprint" value="d6f61fe7310d"></property>
		</properties>
		<testcase name="test_index_follows_catalog" classname="d6f61fe7310d">
			<failure message="[flake] Passed on a retry within the job every time. Affected 53 of 420 runs in 3 jobs, on 20 PRs." type="flake"><![CDATA[LookupError: product-e3c178c3 is missing from the search index

Failed 53 of 420 executions (13%, 95% interval 9.8–16%); 53 passed on retry.
2026-03-12 15:12 e2e (openshift), run 8276 https://ci.example/acme/shop/runs/8276
2026-03-12 06:25 upgrade, run 8272 https://ci.example/acme/shop/runs/8272
2026-03-11 16:02 upgrade, run 8266 https://ci.example/acme/shop/runs/8266
2026-03-11 10:26 e2e (openshift), run 8264 https://ci.example/acme/shop/runs/8264
2026-03-11 09:38 e2e (kind), run 8264 https://ci.example/acme/shop/runs/8264]]></failure>
		</testcase>
	</testsuite>
</testsuites>
