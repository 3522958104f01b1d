<?xml version="1.0" encoding="UTF-8"?>
  <testsuites tests="8" disabled="1" errors="1" failures="3" time="0.052280073">
      <testsuite name="Shop Suite" package="/src/ginkgo" tests="8" disabled="1" skipped="0" errors="1" failures="3" time="0.052280073" timestamp="2027-01-08T05:37:13">
          <properties>
              <property name="SuiteSucceeded" value="false"></property>
              <property name="SuiteHasProgrammaticFocus" value="false"></property>
              <property name="SpecialSuiteFailureReason" value=""></property>
              <property name="SuiteLabels" value="[]"></property>
              <property name="SuiteSemVerConstraints" value="[]"></property>
              <property name="SuiteComponentSemVerConstraints" value="[]"></property>
              <property name="RandomSeed" value="1"></property>
              <property name="RandomizeAllSpecs" value="false"></property>
              <property name="LabelFilter" value=""></property>
              <property name="SemVerFilter" value=""></property>
              <property name="FocusStrings" value=""></property>
              <property name="SkipStrings" value=""></property>
              <property name="FocusFiles" value=""></property>
              <property name="SkipFiles" value=""></property>
              <property name="FailOnPending" value="false"></property>
              <property name="FailOnEmpty" value="false"></property>
              <property name="FailFast" value="false"></property>
              <property name="FlakeAttempts" value="0"></property>
              <property name="DryRun" value="false"></property>
              <property name="ParallelTotal" value="1"></property>
              <property name="OutputInterceptorMode" value=""></property>
          </properties>
          <testcase name="[BeforeSuite]" classname="Shop Suite" status="passed" time="6.0794e-05">
              <system-err>&gt; Enter [BeforeSuite] TOP-LEVEL - shop.example/e2e/shop_test.go:13 @ 01/08/27 05:37:13.483&#xA;&lt; Exit [BeforeSuite] TOP-LEVEL - shop.example/e2e/shop_test.go:13 @ 01/08/27 05:37:13.483 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart adds an item" classname="Shop Suite" status="passed" time="1.7564e-05">
              <system-err>&gt; Enter [It] adds an item - shop.example/e2e/shop_test.go:16 @ 01/08/27 05:37:13.483&#xA;&lt; Exit [It] adds an item - shop.example/e2e/shop_test.go:16 @ 01/08/27 05:37:13.483 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart wraps a gift" classname="Shop Suite" status="pending" time="0">
              <skipped message="pending"></skipped>
          </testcase>
          <testcase name="[It] Cart with two items totals them [money] [&gt;= 1.2.0] [tax: [&gt;= 2.0.0 &lt; 3.0.0]]" classname="Shop Suite" status="failed" time="0.000251863">
              <failure message="total = 3, want 4" type="failed">[FAILED] total = 3, want 4&#xA;In [It] at: shop.example/e2e/shop_test.go:22 @ 01/08/27 05:37:13.484&#xA;</failure>
              <system-err>&gt; Enter [It] totals them - shop.example/e2e/shop_test.go:19 @ 01/08/27 05:37:13.483&#xA;STEP: asking for the total - shop.example/e2e/shop_test.go:20 @ 01/08/27 05:37:13.483&#xA;pull: toomanyrequests, retrying&#xA;[FAILED] total = 3, want 4&#xA;In [It] at: shop.example/e2e/shop_test.go:22 @ 01/08/27 05:37:13.484&#xA;&lt; Exit [It] totals them - shop.example/e2e/shop_test.go:19 @ 01/08/27 05:37:13.484 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart when signed out is empty" classname="Shop Suite" status="failed" time="0.000171692">
              <failure message="no guest account" type="failed">[FAILED] no guest account&#xA;In [BeforeEach] at: shop.example/e2e/shop_test.go:26 @ 01/08/27 05:37:13.484&#xA;</failure>
              <system-err>&gt; Enter [BeforeEach] when signed out - shop.example/e2e/shop_test.go:26 @ 01/08/27 05:37:13.484&#xA;[FAILED] no guest account&#xA;In [BeforeEach] at: shop.example/e2e/shop_test.go:26 @ 01/08/27 05:37:13.484&#xA;&lt; Exit [BeforeEach] when signed out - shop.example/e2e/shop_test.go:26 @ 01/08/27 05:37:13.484 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart drains" classname="Shop Suite" status="passed" time="0.000156804">
              <system-err>&gt; Enter [It] drains - shop.example/e2e/shop_test.go:30 @ 01/08/27 05:37:13.484&#xA;[FAILED] Failure recorded during attempt 1:&#xA;2 items left, want 0&#xA;In [It] at: shop.example/e2e/shop_test.go:32 @ 01/08/27 05:37:13.484&#xA;&lt; Exit [It] drains - shop.example/e2e/shop_test.go:30 @ 01/08/27 05:37:13.484 (0s)&#xA;&#xA;Attempt #1 Failed.  Retrying ↺ @ 01/08/27 05:37:13.484&#xA;&#xA;&gt; Enter [It] drains - shop.example/e2e/shop_test.go:30 @ 01/08/27 05:37:13.484&#xA;&lt; Exit [It] drains - shop.example/e2e/shop_test.go:30 @ 01/08/27 05:37:13.484 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart indexes prices" classname="Shop Suite" status="panicked" time="8.9969e-05">
              <error message="assignment to entry in nil map" type="panicked">[PANICKED] Test Panicked&#xA;In [It] at: internal/runtime/maps/runtime_faststr.go:263 @ 01/08/27 05:37:13.484&#xA;&#xA;assignment to entry in nil map&#xA;&#xA;Full Stack Trace&#xA;  shop.example/e2e.init.func2.6()&#xA;  &#x9;shop.example/e2e/shop_test.go:37 +0x28&#xA;</error>
              <system-err>&gt; Enter [It] indexes prices - shop.example/e2e/shop_test.go:35 @ 01/08/27 05:37:13.484&#xA;[PANICKED] Test Panicked&#xA;In [It] at: internal/runtime/maps/runtime_faststr.go:263 @ 01/08/27 05:37:13.484&#xA;&#xA;assignment to entry in nil map&#xA;&#xA;Full Stack Trace&#xA;  shop.example/e2e.init.func2.6()&#xA;  &#x9;shop.example/e2e/shop_test.go:37 +0x28&#xA;&lt; Exit [It] indexes prices - shop.example/e2e/shop_test.go:35 @ 01/08/27 05:37:13.484 (0s)&#xA;</system-err>
          </testcase>
          <testcase name="[It] Cart waits for stock" classname="Shop Suite" status="timedout" time="0.050862624">
              <failure message="A spec timeout occurred" type="timedout">[TIMEDOUT] A spec timeout occurred&#xA;In [It] at: shop.example/e2e/shop_test.go:39 @ 01/08/27 05:37:13.535&#xA;&#xA;This is the Progress Report generated when the spec timeout occurred:&#xA;  Cart waits for stock (Spec Runtime: 50ms)&#xA;    shop.example/e2e/shop_test.go:39&#xA;    In [It] (Node Runtime: 50ms)&#xA;      shop.example/e2e/shop_test.go:39&#xA;&#xA;    Spec Goroutine&#xA;    goroutine 14 [chan receive]&#xA;    &gt; shop.example/e2e.init.func2.7({0xe969d8?, 0x258b43fdf9e0?})&#xA;        shop.example/e2e/shop_test.go:39&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).callBody(_, {0xd, 0x4, {0x95c9d9, 0xf}, 0xe97970, {{0xa5297e, 0x1d}, 0x27, {0x0, ...}, ...}, ...}, ...)&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1555&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).runNode.func3()&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1395&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).runNode in goroutine 21&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1392&#xA;</failure>
              <system-err>&gt; Enter [It] waits for stock - shop.example/e2e/shop_test.go:39 @ 01/08/27 05:37:13.484&#xA;[TIMEDOUT] A spec timeout occurred&#xA;In [It] at: shop.example/e2e/shop_test.go:39 @ 01/08/27 05:37:13.535&#xA;&#xA;This is the Progress Report generated when the spec timeout occurred:&#xA;  Cart waits for stock (Spec Runtime: 50ms)&#xA;    shop.example/e2e/shop_test.go:39&#xA;    In [It] (Node Runtime: 50ms)&#xA;      shop.example/e2e/shop_test.go:39&#xA;&#xA;    Spec Goroutine&#xA;    goroutine 14 [chan receive]&#xA;    &gt; shop.example/e2e.init.func2.7({0xe969d8?, 0x258b43fdf9e0?})&#xA;        shop.example/e2e/shop_test.go:39&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).callBody(_, {0xd, 0x4, {0x95c9d9, 0xf}, 0xe97970, {{0xa5297e, 0x1d}, 0x27, {0x0, ...}, ...}, ...}, ...)&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1555&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).runNode.func3()&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1395&#xA;      github.com/onsi/ginkgo/v2/internal.(*Suite).runNode in goroutine 21&#xA;        github.com/onsi/ginkgo/v2@v2.40.4/internal/suite.go:1392&#xA;&lt; Exit [It] waits for stock - shop.example/e2e/shop_test.go:39 @ 01/08/27 05:37:13.535 (51ms)&#xA;</system-err>
          </testcase>
      </testsuite>
  </testsuites>