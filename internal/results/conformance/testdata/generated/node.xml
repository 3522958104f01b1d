<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.005972" disabled="0" errors="0" tests="4" failures="2" skipped="2" timestamp="2027-01-08T05:27:46.556Z" hostname="runner">
		<testcase name="adds an item" time="0.001189" classname="cart" file="/src/node/cart.test.js"/>
		<testcase name="ships abroad" time="0.000189" classname="cart" file="/src/node/cart.test.js">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="rounds the total" time="0.001117" classname="cart" file="/src/node/cart.test.js">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="not implemented">
[Error [ERR_TEST_FAILURE]: not implemented] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: not implemented
      at TestContext.&lt;anonymous> (/src/node/cart.test.js:7:53)
      at Test.runInAsyncScope (node:internal/test_runner/test:896:14)
      at Test.run (node:internal/test_runner/test:1446:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:1018:18)
      at Test.postRun (node:internal/test_runner/test:1588:19)
      at Test.run (node:internal/test_runner/test:1511:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:1018:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
		<testcase name="includes tax" time="0.000975" classname="cart" file="/src/node/cart.test.js">
			<failure type="testCodeFailure" message="Expected values to be strictly equal:&#10;&#10;100 !== 119">
[Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

100 !== 119
] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  100 !== 119
  
      at TestContext.&lt;anonymous> (/src/node/cart.test.js:8:35)
      at Test.runInAsyncScope (node:internal/test_runner/test:896:14)
      at Test.run (node:internal/test_runner/test:1446:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:1018:18)
      at Test.postRun (node:internal/test_runner/test:1588:19)
      at Test.run (node:internal/test_runner/test:1511:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:1018:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 100,
    expected: 119,
    operator: 'strictEqual',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
	</testsuite>
	<testcase name="applies a coupon" time="0.000167" classname="test" file="/src/node/cart.test.js">
		<failure type="testCodeFailure" message="coupon is not a function">
[Error [ERR_TEST_FAILURE]: coupon is not a function] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: TypeError [Error]: coupon is not a function
      at TestContext.&lt;anonymous> (/src/node/cart.test.js:11:9)
      at Test.runInAsyncScope (node:internal/test_runner/test:896:14)
      at Test.run (node:internal/test_runner/test:1446:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:1018:18)
      at Suite.postRun (node:internal/test_runner/test:1588:19)
      at Suite.run (node:internal/test_runner/test:1967:10)
      at async startSubtestAfterBootstrap (node:internal/test_runner/harness:363:3)
}
		</failure>
	</testcase>
	<!-- tests 5 -->
	<!-- suites 1 -->
	<!-- pass 1 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 155.352196 -->
</testsuites>
