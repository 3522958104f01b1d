<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="flakesift" tests="1" errors="1">
	<testsuite name="job" tests="1" failures="0" errors="1" id="0" time="0.000">
		<properties>
			<property name="flakesift.verdict" value="unknown"></property>
			<property name="flakesift.reason" value="No test results were found."></property>
		</properties>
		<testcase name="the job itself" classname="job">
			<error message="No test results were found." type="unknown"></error>
		</testcase>
	</testsuite>
</testsuites>
