<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="flakesift report" tests="1" skipped="1">
	<testsuite name="Flake report for acme/shop" tests="1" failures="0" errors="0" id="0" skipped="1" time="0">
		<testcase name="No runs in this period. Ingest some, or give an earlier --since." classname="flakesift">
			<skipped message="No runs in this period. Ingest some, or give an earlier --since."></skipped>
		</testcase>
	</testsuite>
</testsuites>
