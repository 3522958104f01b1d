<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="7" skipped="0" tests="13" time="0.075" timestamp="2027-01-08T05:36:51.710376+00:00" hostname="runner"><testcase classname="names.test_names" name="test_names.double" time="0.002"><failure message="007 &#10;008 &gt;&gt;&gt; double(2)&#10;Expected:&#10;    5&#10;Got:&#10;    4&#10;&#10;/src/pytest/names/test_names.py:8: DocTestFailure">007 
008 &gt;&gt;&gt; double(2)
Expected:
    5
Got:
    4

/src/pytest/names/test_names.py:8: DocTestFailure</failure></testcase><testcase classname="names.test_names" name="test_serve[cpu-direct]" time="0.001" /><testcase classname="names.test_names" name="test_serve[cpu-router]" time="0.001"><failure message="AssertionError: router is not ready&#10;assert 'router' == 'direct'&#10;  &#10;  - direct&#10;  + router">route = 'router'

    @pytest.mark.parametrize("route", ["direct", "router", "gateway"])
    def test_serve(route):
&gt;       assert route == "direct", f"{route} is not ready"
E       AssertionError: router is not ready
E       assert 'router' == 'direct'
E         
E         - direct
E         + router

names/test_names.py:16: AssertionError</failure></testcase><testcase classname="names.test_names" name="test_serve[cpu-gateway]" time="0.001"><failure message="AssertionError: gateway is not ready&#10;assert 'gateway' == 'direct'&#10;  &#10;  - direct&#10;  + gateway">route = 'gateway'

    @pytest.mark.parametrize("route", ["direct", "router", "gateway"])
    def test_serve(route):
&gt;       assert route == "direct", f"{route} is not ready"
E       AssertionError: gateway is not ready
E       assert 'gateway' == 'direct'
E         
E         - direct
E         + gateway

names/test_names.py:16: AssertionError</failure></testcase><testcase classname="names.test_names" name="test_sizes" time="0.009"><failure message="AssertionError: size 1 is sold out&#10;assert 1 == 0">subtests = &lt;_pytest.subtests.Subtests object at 0x7f5dd6feecf0&gt;

    def test_sizes(subtests):
        for size in range(3):
            with subtests.test("in stock", size=size):
&gt;               assert size == 0, f"size {size} is sold out"
E               AssertionError: size 1 is sold out
E               assert 1 == 0

names/test_names.py:22: AssertionError</failure><failure message="AssertionError: size 2 is sold out&#10;assert 2 == 0">subtests = &lt;_pytest.subtests.Subtests object at 0x7f5dd6feecf0&gt;

    def test_sizes(subtests):
        for size in range(3):
            with subtests.test("in stock", size=size):
&gt;               assert size == 0, f"size {size} is sold out"
E               AssertionError: size 2 is sold out
E               assert 2 == 0

names/test_names.py:22: AssertionError</failure><failure message="contains 2 failed subtests">contains 2 failed subtests</failure></testcase><testcase classname="names.test_names.TestBins" name="test_base" time="0.001" /><testcase classname="names.test_names.TestBins" name="test_lid" time="0.003"><failure message="AssertionError: 1.5 != 2.5">self = &lt;test_names.TestBins testMethod=test_lid&gt;

    def test_lid(self):
        for width in (1.5, 2.5):
            with self.subTest(width=width):
&gt;               self.assertEqual(width, 2.5)
E               AssertionError: 1.5 != 2.5

names/test_names.py:29: AssertionError</failure></testcase></testsuite></testsuites>