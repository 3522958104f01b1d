<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" tests="2" failures="1">
    <testcase classname="e2e.test_pay" name="test_refund" time="0.8"/>
    <testcase classname="e2e.test_pay" name="test_pay[visa]" time="2.1">
      <failure message="ledger.LedgerError: shard 12 moved to ledger-7d9f8b6c4-x2k9p">    def test_pay(card):
&gt;       ledger.charge(card, 100)
E       ledger.LedgerError: shard 12 moved to ledger-7d9f8b6c4-x2k9p

e2e/test_pay.py:14: LedgerError</failure>
    </testcase>
  </testsuite>
</testsuites>
