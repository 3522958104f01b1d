<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="2" skipped="1" tests="7" time="0.472" timestamp="2027-01-08T05:36:40.451995+00:00" hostname="runner"><testcase classname="test_shop.TestTotal" name="test_sum[empty]" time="0.001" /><testcase classname="test_shop" name="test_add" time="0.001" /><testcase classname="test_shop.TestTotal" name="test_sum[two - items]" time="0.002"><failure message="AssertionError: total = 3, want 4&#10;assert 'two - items' == 'empty'&#10;  &#10;  - empty&#10;  + two - items">self = &lt;test_shop.TestTotal object at 0x7fa7b7e8d1d0&gt;, case = 'two - items'

    @pytest.mark.parametrize("case", ["empty", "two - items"])
    def test_sum(self, case):
        print("pull: toomanyrequests, retrying")
&gt;       assert case == "empty", "total = 3, want 4"
E       AssertionError: total = 3, want 4
E       assert 'two - items' == 'empty'
E         
E         - empty
E         + two - items

test_shop.py:14: AssertionError</failure></testcase><testcase classname="test_shop" name="test_guest" time="0.000"><error message="failed on setup with &quot;RuntimeError: no guest account&quot;">@pytest.fixture
    def account():
&gt;       raise RuntimeError("no guest account")
E       RuntimeError: no guest account

test_shop.py:19: RuntimeError</error></testcase><testcase classname="test_shop" name="test_gift" time="0.000"><skipped type="pytest.skip" message="no gift service">/src/pytest/test_shop.py:26: no gift service</skipped></testcase><testcase classname="test_shop" name="test_refund" time="0.000" /><testcase classname="test_shop" name="test_drain@queue" time="0.001" /><testcase classname="test_shop" name="test_drain@queue" time="0.000" /><testcase classname="test_shop" name="test_refund" time="0.000"><failure message="ValueError: the ledger is unbalanced">@pytest.mark.flaky(reruns=1)
    def test_refund():
&gt;       raise ValueError("the ledger is unbalanced")
E       ValueError: the ledger is unbalanced

test_shop.py:41: ValueError</failure></testcase></testsuite></testsuites>