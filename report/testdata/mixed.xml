<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="flakesift" tests="12" errors="1" failures="6" skipped="1">
	<testsuite name="e2e (raw)" tests="10" failures="5" errors="0" id="0" skipped="1" time="14.000" timestamp="2026-03-01T18:00:00Z">
		<properties>
			<property name="flakesift.verdict" value="regression"></property>
			<property name="flakesift.commit" value="a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"></property>
			<property name="flakesift.url" value="https://github.example/acme/shop/actions/runs/8841/job/7"></property>
		</properties>
		<testcase name="test_ok_0" classname="e2e" time="1.000"></testcase>
		<testcase name="test_ok_1" classname="e2e" time="1.000"></testcase>
		<testcase name="test_revoke_key" classname="e2e" time="1.500">
			<properties>
				<property name="flakesift.verdict" value="regression"></property>
				<property name="flakesift.confidence" value="confirmed"></property>
				<property name="flakesift.reason" value="Failed 2 of 2 here, 0 of 84 elsewhere in 14 days."></property>
				<property name="flakesift.fingerprint" value="f0000"></property>
			</properties>
			<failure message="[regression] Failed 2 of 2 here, 0 of 84 elsewhere in 14 days. | AssertionError: expected 404, got 200" type="regression"><![CDATA[def test_revoke_key(client):
>       assert client.get(key).status == 404
E       AssertionError: expected 404, got 200

flakesift: [regression] Failed 2 of 2 here, 0 of 84 elsewhere in 14 days.
  results/junit.xml:12: AssertionError: expected 404, got 200
]]></failure>
		</testcase>
		<testcase name="test_ready[free]" classname="e2e" time="1.500">
			<properties>
				<property name="flakesift.verdict" value="flake"></property>
				<property name="flakesift.confidence" value="likely"></property>
				<property name="flakesift.reason" value="A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500)."></property>
				<property name="flakesift.rules" value="lost-lease"></property>
				<property name="flakesift.fingerprint" value="f0002"></property>
				<property name="flakesift.issue" value="https://github.example/acme/shop/issues/7"></property>
			</properties>
			<failure message="[flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease) | TimeoutError: model was not ready after 600s" type="flake"><![CDATA[TimeoutError: model was not ready after 600s

flakesift: [flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease)
  pod-logs/manager.log:500: E0301 18:23:42.100 1 main.go:90] "problem running manager" err="leader election lost"
  results/junit.xml:30: TimeoutError: model was not ready after 600s
]]></failure>
		</testcase>
		<testcase name="test_ready[premium]" classname="e2e" time="1.500">
			<properties>
				<property name="flakesift.verdict" value="flake"></property>
				<property name="flakesift.confidence" value="likely"></property>
				<property name="flakesift.reason" value="A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500)."></property>
				<property name="flakesift.rules" value="lost-lease"></property>
				<property name="flakesift.fingerprint" value="f0002"></property>
				<property name="flakesift.issue" value="https://github.example/acme/shop/issues/7"></property>
			</properties>
			<failure message="[flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease) | TimeoutError: model was not ready after 600s" type="flake"><![CDATA[TimeoutError: model was not ready after 600s

flakesift: [flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease)
  pod-logs/manager.log:500: E0301 18:23:42.100 1 main.go:90] "problem running manager" err="leader election lost"
  results/junit.xml:30: TimeoutError: model was not ready after 600s
]]></failure>
		</testcase>
		<testcase name="test_scale_up" classname="e2e" time="1.500">
			<properties>
				<property name="flakesift.verdict" value="flake"></property>
				<property name="flakesift.confidence" value="likely"></property>
				<property name="flakesift.reason" value="A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500)."></property>
				<property name="flakesift.rules" value="lost-lease"></property>
				<property name="flakesift.fingerprint" value="f0002"></property>
				<property name="flakesift.issue" value="https://github.example/acme/shop/issues/7"></property>
			</properties>
			<failure message="[flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease) | TimeoutError: model was not ready after 600s" type="flake"><![CDATA[TimeoutError: model was not ready after 600s

flakesift: [flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease)
  pod-logs/manager.log:500: E0301 18:23:42.100 1 main.go:90] "problem running manager" err="leader election lost"
  results/junit.xml:30: TimeoutError: model was not ready after 600s
]]></failure>
		</testcase>
		<testcase name="test_scale_down" classname="e2e" time="1.500">
			<properties>
				<property name="flakesift.verdict" value="flake"></property>
				<property name="flakesift.confidence" value="likely"></property>
				<property name="flakesift.reason" value="A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500)."></property>
				<property name="flakesift.rules" value="lost-lease"></property>
				<property name="flakesift.fingerprint" value="f0002"></property>
				<property name="flakesift.issue" value="https://github.example/acme/shop/issues/7"></property>
			</properties>
			<failure message="[flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease) | TimeoutError: model was not ready after 600s" type="flake"><![CDATA[TimeoutError: model was not ready after 600s

flakesift: [flake] A controller lost its leader lease at 18:23:42 (pod-logs/manager.log:500). (lost-lease)
  pod-logs/manager.log:500: E0301 18:23:42.100 1 main.go:90] "problem running manager" err="leader election lost"
  results/junit.xml:30: TimeoutError: model was not ready after 600s
]]></failure>
		</testcase>
		<testcase name="test_gpu" classname="e2e" time="1.500">
			<skipped message=""></skipped>
		</testcase>
		<testcase name="test_list_models" classname="e2e" time="1.500">
			<flakyFailure message="503 Service Unavailable"></flakyFailure>
		</testcase>
		<testcase name="test_new_quota" classname="e2e" time="1.500">
			<flakyFailure message="409 Conflict"></flakyFailure>
		</testcase>
	</testsuite>
	<testsuite name="lint" tests="0" failures="0" errors="0" id="1" time="0.000" timestamp="2026-03-01T18:00:00Z">
		<properties>
			<property name="flakesift.verdict" value="passed"></property>
			<property name="flakesift.commit" value="a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"></property>
			<property name="flakesift.url" value="https://github.example/acme/shop/actions/runs/8841/job/7"></property>
		</properties>
	</testsuite>
	<testsuite name="scan" tests="2" failures="1" errors="1" id="2" time="0.000" timestamp="2026-03-01T18:00:00Z">
		<properties>
			<property name="flakesift.verdict" value="unknown"></property>
			<property name="flakesift.commit" value="a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"></property>
			<property name="flakesift.url" value="https://github.example/acme/shop/actions/runs/8841/job/7"></property>
		</properties>
		<testcase name="step: Scan TLS" classname="scan">
			<properties>
				<property name="flakesift.verdict" value="unknown"></property>
				<property name="flakesift.confidence" value="likely"></property>
				<property name="flakesift.reason" value="No signature matches, and history has not seen it."></property>
				<property name="flakesift.fingerprint" value="f0001"></property>
			</properties>
			<failure message="[unknown] No signature matches, and history has not seen it. | ERROR: port 8443 accepts TLS 1.0" type="unknown"><![CDATA[ERROR: port 8443 accepts TLS 1.0

flakesift: [unknown] No signature matches, and history has not seen it.
  job.log:310: ERROR: port 8443 accepts TLS 1.0
]]></failure>
		</testcase>
		<testcase name="lost results: scan.xml" classname="scan">
			<error message="ends in the middle of an element" type="lost-results"></error>
		</testcase>
	</testsuite>
</testsuites>
